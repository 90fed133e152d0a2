"""Nav2's servers as child processes."""

from pathlib import Path

from ament_index_python import get_package_prefix
from lifecycle_msgs.msg import State, Transition
from lifecycle_msgs.srv import ChangeState, GetState

from .nav2_parameters import write_parameters
from .waiting import wait_for

_SMOOTHED = 'cmd_vel:=cmd_vel_nav'
_MAP = {'map_server': ('nav2_map_server', 'map_server')}
_KEEPOUT = {
    'filter_mask_server': ('nav2_map_server', 'map_server', '__node:=filter_mask_server'),
    'costmap_filter_info_server': ('nav2_map_server', 'costmap_filter_info_server'),
}
_NAVIGATION = {
    'controller_server': ('nav2_controller', 'controller_server', _SMOOTHED),
    'planner_server': ('nav2_planner', 'planner_server'),
    'behavior_server': ('nav2_behaviors', 'behavior_server', _SMOOTHED),
    'velocity_smoother': (
        *('nav2_velocity_smoother', 'velocity_smoother'),
        *(_SMOOTHED, 'cmd_vel_smoothed:=cmd_vel'),
    ),
    'bt_navigator': ('nav2_bt_navigator', 'bt_navigator'),
}
_MANAGER = ('nav2_lifecycle_manager', 'lifecycle_manager', '__node:=lifecycle_manager')
_TOWARDS_ACTIVE = {
    State.PRIMARY_STATE_UNCONFIGURED: Transition.TRANSITION_CONFIGURE,
    State.PRIMARY_STATE_INACTIVE: Transition.TRANSITION_ACTIVATE,
}


class Nav2:
    """There are no bonds: when one server dies the others carry on, and nothing halts for us."""

    def __init__(self, layout, folder, processes, caller, mask_file):
        self.servers = ({} if layout.datum else _MAP) | (_KEEPOUT if mask_file else {})
        self.servers |= _NAVIGATION
        self._layout, self._processes, self._caller = layout, processes, caller
        self._file = write_parameters(folder / 'nav2.yaml', layout, self.servers, mask_file)

    def start(self):
        for name, program in self.servers.items():
            self._start(name, *program)
        # The manager never repeats a request, and loses those to a server that is still starting.
        for name in self.servers:
            self._state(name)
        self._start('lifecycle_manager', *_MANAGER)
        wait_for(lambda: self._state('bt_navigator') == State.PRIMARY_STATE_ACTIVE, 'Nav2', 180)

    def activate(self, name):
        def advanced():
            state = self._state(name)
            if state in _TOWARDS_ACTIVE:
                self._change(name, _TOWARDS_ACTIVE[state])
            return state == State.PRIMARY_STATE_ACTIVE

        wait_for(advanced, f'{name} to be active')

    def deactivate(self, name):
        self._change(name, Transition.TRANSITION_DEACTIVATE)

    def _start(self, name, package, executable, *remappings):
        program = Path(get_package_prefix(package), 'lib', package, executable)
        self._processes.start(name, [program, *self._layout.ros_arguments(self._file, *remappings)])

    def _state(self, name):
        self._processes.check()
        return self._caller.call(GetState, f'{name}/get_state').current_state.id

    def _change(self, name, transition):
        self._caller.call(ChangeState, f'{name}/change_state', transition=Transition(id=transition))
