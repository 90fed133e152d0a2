"""The map reader against Nav2's map_server, cell for cell."""

import os
import struct

import numpy as np
import pytest
from map_images import lossless_forms, pgm, png, saved, write_map

pytest.importorskip('nav2_msgs', reason='Nav2 is not sourced')
import rclpy
from ament_index_python.packages import get_package_prefix
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav2_msgs.srv import LoadMap
from rclpy.executors import SingleThreadedExecutor

from nav_language.ros.messages import grid_from
from nav_language.world.ros_map import read_ros_map

from .rig.processes import Processes

GREYS = np.arange(256).reshape(8, 32)
RANDOM = np.random.default_rng(0)
ALPHA = RANDOM.choice([0, 128, 254, 255, 255, 255], GREYS.shape)
COLOURS = RANDOM.integers(0, 256, (*GREYS.shape, 3))
DEEP = RANDOM.integers(0, 65536, GREYS.shape)
IMAGES = {
    **lossless_forms(GREYS),
    **{f'png grey {depth}': png(GREYS % 2**depth, depth) for depth in (1, 2, 4)},
    **{
        f'png palette {depth}': png(GREYS % 2**depth, depth, PLTE=RANDOM.bytes(3 * 2**depth))
        for depth in (1, 2, 4, 8)
    },
    'png colour': png(COLOURS),
    'png colour and alpha': png(np.dstack([COLOURS, ALPHA])),
    'png grey and alpha': png(np.dstack([GREYS, ALPHA])),
    'png grey and alpha 16': png(np.dstack([GREYS, ALPHA]) * 257, 16),
    'png clear palette': png(GREYS, PLTE=RANDOM.bytes(768), tRNS=bytes(ALPHA.ravel().tolist())),
    'png clear grey': png(GREYS, tRNS=struct.pack('>H', 254)),
    'png clear grey 16': png(GREYS * 257, 16, tRNS=struct.pack('>H', 254 * 257)),
    'png deep': png(DEEP, 16),
    'pgm deep': pgm(DEEP, 65535),
    'ppm': saved(COLOURS, 'PPM'),
    'jpeg': saved(GREYS, 'JPEG'),
}
SETTINGS = [
    {},
    {'mode': 'raw'},
    {'free_thresh': 0.2, 'occupied_thresh': 0.6, 'negate': 'true'},
    {'free_thresh': 0.5, 'occupied_thresh': 0.5, 'negate': 1},
    {'mode': 'scale', 'free_thresh': 0.1, 'occupied_thresh': 0.6},
    {'mode': 'Scale', 'free_thresh': 0.2, 'occupied_thresh': 0.8, 'negate': 1},
]


@pytest.fixture(scope='module')
def served(tmp_path_factory):
    """Gives the grid that a running map_server makes of a file."""
    namespace, context = f'/test_{os.getpid()}', rclpy.Context()
    rclpy.init(context=context)
    node = rclpy.create_node('asker', namespace=namespace, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    kinds = {'change_state': ChangeState, 'load_map': LoadMap}
    clients = {name: node.create_client(kind, f'map_server/{name}') for name, kind in kinds.items()}

    def call(service, **fields):
        assert clients[service].wait_for_service(60)
        answer = clients[service].call_async(kinds[service].Request(**fields))
        executor.spin_until_future_complete(answer, 60)
        return answer.result()

    folder = tmp_path_factory.mktemp('map_server')
    program = f'{get_package_prefix("nav2_map_server")}/lib/nav2_map_server/map_server'
    options = ['-r', f'__ns:={namespace}', '-p', f'yaml_filename:={write_map(folder, GREYS)}']
    processes = Processes(folder)
    processes.start('map_server', [program, '--ros-args', *options])
    try:
        for step in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
            assert call('change_state', transition=Transition(id=step)).success
        yield lambda path: grid_from(call('load_map', map_url=str(path)).map)
    finally:
        processes.close()
        context.shutdown()


@pytest.mark.parametrize('form', IMAGES)
def test_every_cell_is_map_servers(served, tmp_path, form):
    for settings in SETTINGS:
        path = write_map(tmp_path, IMAGES[form], **settings)
        ours, theirs = read_ros_map(path), served(path)
        assert (ours.origin, ours.resolution) == (theirs.origin, theirs.resolution)
        assert ours.cells.tolist() == theirs.cells.tolist(), settings


@pytest.mark.parametrize('settings', [{'free_thresh': 0.25}, {'mode': 'scale'}])
def test_only_unexplored_grey_is_read_otherwise(served, tmp_path, settings):
    path = write_map(tmp_path, GREYS, **settings)
    differs = read_ros_map(path).cells != served(path).cells
    assert GREYS[::-1][differs].tolist() == [205]
