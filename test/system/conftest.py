"""Stacks of real Nav2. NAV2_PARAMS names a parameter file to use instead of nav2_bringup's."""

import itertools
import os

import pytest

from .rig.layout import Layout
from .room import WEST, write_room

_serials = itertools.count()


@pytest.fixture(scope='session')
def new_stack(tmp_path_factory):
    """Makes stacks, which run inside a `with`; each has a namespace that no real robot has."""
    pytest.importorskip('nav2_msgs', reason='Nav2 is not sourced')
    from .rig.nav2_parameters import stock_file
    from .rig.stack import Stack

    if stock_file() is None:
        pytest.skip('nav2_bringup is not installed, and NAV2_PARAMS names no file')
    room = write_room(tmp_path_factory.mktemp('room'))

    def make(map_file=room, start=WEST, **options):
        namespace = f'test_{os.getpid()}_{next(_serials)}'
        return Stack(Layout(map_file, start, namespace, **options), tmp_path_factory.mktemp('logs'))

    return make


@pytest.fixture(scope='module')
def shared_stack(new_stack):
    with new_stack() as stack:
        yield stack


@pytest.fixture
def stack(shared_stack):
    """The module's stack in the room, with the robot west of the table."""
    shared_stack.reset()
    return shared_stack
