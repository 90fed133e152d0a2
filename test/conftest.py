import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from places import DATUM, write_town

from nav_language import Interpreter, demo, load_world

SHARED = Path(__file__).resolve().parents[2] / 'shared'
_NEW_NETWORK, _SET_INTERFACE_FLAGS, _UP = 0x40000000, 0x8914, 1


def _isolate_network():
    """Keep test commands from ever reaching a real robot."""
    os.environ.update(
        ROS_AUTOMATIC_DISCOVERY_RANGE='LOCALHOST',
        GZ_IP='127.0.0.1',
        ROS_DOMAIN_ID=str(60 + os.getpid() % 40),
    )
    # A network of our own needs privileges; without them, the settings above have to do.
    if sys.platform == 'linux' and ctypes.CDLL(None).unshare(_NEW_NETWORK) == 0:
        with socket.socket() as control:
            fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack('16sH14x', b'lo', _UP))


def pytest_configure():
    _isolate_network()
    settings.register_profile(
        'seeded',
        derandomize=True,
        deadline=None,
        max_examples=40,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile('seeded')


@pytest.fixture(scope='session', autouse=True)
def _cache_of_our_own(tmp_path_factory):
    os.environ['XDG_CACHE_HOME'] = str(tmp_path_factory.mktemp('cache'))


@pytest.fixture(scope='session')
def shared():
    if not (SHARED / 'data').is_dir():
        pytest.skip('the corpora are not in ../shared')
    return SHARED


@pytest.fixture(scope='session')
def flat():
    return load_world(demo.MAP)


@pytest.fixture(scope='session')
def interpreter(flat):
    return Interpreter(flat)


@pytest.fixture(scope='session')
def town_file(tmp_path_factory):
    return write_town(tmp_path_factory.mktemp('town') / 'town.osm')


@pytest.fixture(scope='session')
def town(town_file):
    return load_world(town_file, datum=DATUM)


@pytest.fixture
def robot():
    rclpy = pytest.importorskip('rclpy')
    from robots import Robot

    rclpy.init()
    robot = Robot()
    yield robot
    robot.close()
    rclpy.shutdown()
