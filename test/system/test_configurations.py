"""Robots that are set up differently: a keepout mask, a wide body, a neighbour."""

from places import crossings

from nav_language.world.geometry import resample

from .rig.shapes import Box
from .room import BY_THE_SOUTH_LANE, SOUTH_WEST, THINGS, is_at, write_room
from .steps import arrival, metres_to_halt, set_off, stays_still


def test_a_keepout_mask_shapes_the_route(new_stack):
    south_lane = Box(3.0, 0.0, 4.0, 2.6)
    with new_stack(start=SOUTH_WEST, keepout=(south_lane,)) as stack:
        refusal = stack.user.outcome(stack.user.request(BY_THE_SOUTH_LANE))
        assert refusal['state'] in ('asking', 'failed')
        assert not south_lane.covers(stack.robot.track.points).any()

        stack.reset()
        name = stack.user.request('go to the piano')
        assert not south_lane.covers(resample(stack.user.plan(name)[1], 0.05)).any()
        assert not south_lane.covers(arrival(stack, name).points).any()
        assert is_at('piano', stack.robot.pose)


def test_a_wide_footprint_takes_the_wide_gap(new_stack, tmp_path):
    """The wall has a gap of 0.65 m straight ahead, and one of 1.9 m at its north end."""
    wall = [(5.0, 0, 5.1, 0.7), (5.0, 1.35, 5.1, 4.0)]
    room = write_room(tmp_path, {'plant': THINGS['plant']}, wall)
    square = ((0.4, 0.4), (0.4, -0.4), (-0.4, -0.4), (-0.4, 0.4))
    with new_stack(room, (3.5, 1.0, 0.0), footprint=square) as stack:
        name = stack.user.request('go to the plant')
        assert min(crossings(stack.user.plan(name)[1], 5.05)) > 4.4
        assert min(crossings(arrival(stack, name).points, 5.05)) > 4.4


def test_robots_in_two_namespaces_heed_only_their_own_orders(new_stack):
    with new_stack() as first, new_stack() as second:
        name = set_off(first)
        assert stays_still(second, 1.0)
        assert second.robot.track.length == 0
        second.user.say('stop')
        assert arrival(first, name).halts(shortest=1.0) == []

        set_off(second)
        second.user.say('stop')
        assert metres_to_halt(second) < 1
        assert is_at('plant', first.robot.pose)
