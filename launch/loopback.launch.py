"""Start Nav2 on its loopback simulator, with the interpreter and the navigator."""

from launch import Action, LaunchContext, LaunchDescription

from nav_language.simulation.bringup import Bringup, after, description


def processes(context: LaunchContext) -> list[Action]:
    bringup = Bringup(context, simulated_clock=False)
    # The simulator looks for its lidar's frame only at start-up; it cannot miss its own.
    frames = {'base_frame_id': 'base_link', 'scan_frame_id': 'base_link'}
    settings = {**frames, 'publish_clock': False, 'enable_stamped_cmd_vel': False}
    simulator = bringup.node('nav2_loopback_sim', 'loopback_simulator', settings)
    return [
        *bringup.localisation(),
        after(['map'], [simulator]),  # It asks for the map only once.
        *bringup.navigation(place_robot=True),
    ]


def generate_launch_description() -> LaunchDescription:
    return description(processes)
