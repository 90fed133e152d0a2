"""Maps, masks, footprints and fixes that come while the nodes run."""

import json
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip('rclpy')

from geometry_msgs.msg import Point32, Polygon, PolygonStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid
from PIL import Image
from places import crossings, hall
from robots import in_town
from sensor_msgs.msg import NavSatFix
from std_msgs.msg import Header

from nav_language import Pose
from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode
from nav_language.ros.messages import LATCHED, grid_message, stamped


def publish(robot, topic, grid):
    robot.user.create_publisher(OccupancyGrid, topic, LATCHED).publish(grid_message(grid, Header()))


def previewed(robot, text):
    robot.request(text=text, preview=True)
    cause = robot.wait_for_state('previewed')['cause']
    robot.watch(2)
    return cause or [
        (each.pose.position.x, each.pose.position.y) for each in robot.heard['path'][-1].poses
    ]


def test_a_map_grows_during_a_drive_and_opens_new_places(robot, flat):
    robot.start(speed=0.3)
    explored = replace(flat.ground, cells=flat.ground.cells.copy())
    explored.cells[:, explored.index(np.array([8.0, 0]))[1] :] = -1
    publish(robot, 'map', explored)
    robot.wait(lambda: isinstance(previewed(robot, 'go to the fridge'), str))
    robot.set_off('go to the bed')
    grown = replace(flat.ground, cells=np.pad(flat.ground.cells, ((0, 40), (0, 40))))
    publish(robot, 'map', grown)
    for text in ('where are you going', 'thank you', 'where are you going'):
        robot.say(text)
    robot.wait(lambda: sum('My route' in each.data for each in robot.heard['reply']) == 2)
    robot.wait(lambda: isinstance(previewed(robot, 'go to the fridge'), list))
    assert len(robot.watch(8)) == 8


def test_a_map_of_another_place_ends_the_drive(robot):
    robot.start(speed=0.3)
    robot.set_off()
    publish(robot, 'map', hall(3, 3))
    assert robot.wait_for_state('failed')['cause'] == 'my map was changed for another'
    assert robot.comes_to_rest()[0] < 5


def test_routes_keep_out_of_the_keepout_mask(robot):
    robot.start()
    (y,) = crossings(previewed(robot, 'go to the fridge'), 4)
    low, high = (2.4, 4.4) if y > 2.4 else (0.2, 2.4)
    publish(robot, 'keepout_filter_mask', hall(6, 5, [(3.6, low, 4.4, high)], resolution=0.2))
    robot.wait(lambda: not low < crossings(previewed(robot, 'go to the fridge'), 4)[0] < high)
    assert isinstance(
        previewed(robot, f'go past the sofa on its {"left" if y > 2.4 else "right"}'), str
    )


def test_a_footprint_too_wide_for_the_doors_is_not_sent_through_them(robot):
    robot.start()
    corners = [Point32(x=x, y=y) for x, y in ((0.0, 0.0), (1.6, 0.0), (1.6, 1.3), (0.0, 1.3))]
    outlines = robot.user.create_publisher(PolygonStamped, 'global_costmap/published_footprint', 1)
    robot.wait(outlines.get_subscription_count)
    assert isinstance(previewed(robot, 'go to the bed'), list)
    outlines.publish(PolygonStamped(polygon=Polygon(points=corners)))
    robot.wait(lambda: 'no way' in previewed(robot, 'go to the bed'))


def test_a_street_map_without_a_datum_is_placed_by_a_fix(robot, town, town_file):
    parameters = in_town(town, town_file, [200, 100])
    robot.add(EmbeddedNavigatorNode, **parameters)
    robot.add(InterpreterNode, **parameters | {'datum': ''})
    assert 'gps/fix' in robot.wait_for_state('waiting')['cause']
    latitude, longitude = town.projection.to_degrees([200, 100])[0]
    fixes = robot.user.create_publisher(NavSatFix, 'gps/fix', 10)
    fix = NavSatFix(latitude=latitude, longitude=longitude)
    fix.status.status = fix.status.STATUS_FIX
    robot.user.create_timer(0.05, lambda: fixes.publish(fix))
    robot.wait_until_ready()
    robot.say('take me to Velvet Bean')
    robot.wait_for_state('arrived')
    assert robot.comes_to_rest() == pytest.approx((250, 100), abs=6)


def test_unexplored_space_that_the_map_server_made_floor_is_kept_out_of(robot, tmp_path, caplog):
    walls = hall(8, 4, [(4, 0, 4.1, 3)])
    grey = np.where(walls.free(), 254, 0).astype(np.uint8)
    grey[60:, 60:100] = 205
    Image.fromarray(grey[::-1]).save(tmp_path / 'map.png')
    meta = {'image': 'map.png', 'resolution': 0.05, 'origin': [0, 0, 0], 'negate': 0}
    (tmp_path / 'map.yaml').write_text(
        json.dumps(meta | {'free_thresh': 0.25, 'occupied_thresh': 0.65})
    )
    (tmp_path / 'places.yaml').write_text('landmarks: [{name: dock, point: [7, 1]}]')
    robot.user.declare_parameter('yaml_filename', str(tmp_path / 'map.yaml'))
    publish(robot, 'map', walls)
    poses = robot.user.create_publisher(PoseStamped, 'pose', LATCHED)
    robot.user.create_timer(0.05, lambda: poses.publish(stamped(Pose(1, 1, 0), Header())))
    robot.add(InterpreterNode, landmarks_file=str(tmp_path / 'places.yaml'))
    robot.wait(lambda: '0.196' in caplog.text)
    robot.watch(8)
    assert 'no way' in previewed(robot, 'go to the dock')
