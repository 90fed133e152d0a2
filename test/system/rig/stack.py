"""One robot with everything that it runs."""

import sys
import time
from contextlib import ExitStack

import yaml

from nav_language import load_world

from .map_files import write_mask
from .nav2 import Nav2
from .processes import Processes
from .robot import Robot
from .user import User
from .waiting import wait_for

OUR_NODES = ('interpreter', 'navigator')
# Nothing public says when a new node has found Nav2's servers and the other node.
_DISCOVERY_SECONDS = 2.0


class Stack(ExitStack):
    """A context manager. Parameters and a log for each process are written to `folder`."""

    def __init__(self, layout, folder):
        super().__init__()
        self.layout, self.folder = layout, folder

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def restart(self, name):
        """Start a process that was killed, and wait until it works."""
        known = self.user.listeners()
        self.processes.start(name)
        if name in OUR_NODES:
            self._wait_for_nodes(known, 1)
        else:
            self.nav2.activate(name)
            time.sleep(_DISCOVERY_SECONDS)

    def reset(self, start=None):
        """Put the robot at a start, with no drive, obstacle or conversation left over."""
        for name in self.processes.killed():
            self.restart(name)
        self.processes.check()
        self.user.cancel()
        self.wait_until_still()
        self.robot.place(start or self.layout.start)
        time.sleep(0.5)  # The nodes hear of the new pose, and the last old scan is used up.
        self.user.clear_costmaps()
        time.sleep(1.2)  # The global costmap is drawn again once a second.
        self.user.forget()

    def wait_until_still(self, seconds=15.0):
        wait_for(lambda: self.robot.seconds_still > 0.7, 'the robot to halt', seconds)

    def _start(self):
        layout, folder = self.layout, self.folder
        folder.mkdir(parents=True, exist_ok=True)
        self.grid = None if layout.datum else load_world(layout.map_file).ground
        self.robot = Robot(layout, self.grid)
        self.callback(self.robot.close)
        self.user = User(layout.topic(''))
        self.callback(self.user.close)
        self.processes = Processes(folder)
        self.callback(self.processes.close)
        mask = write_mask(folder / 'mask', self.grid, layout.keepout) if layout.keepout else None
        self.nav2 = Nav2(layout, folder, self.processes, self.user, mask)
        self.nav2.start()
        self.robot.listen()
        arguments = layout.ros_arguments(self._write_parameters())
        for name in OUR_NODES:
            program = f'from nav_language.ros.main import {name}; raise SystemExit({name}())'
            self.processes.start(name, [sys.executable, '-c', program, *arguments])
        self._wait_for_nodes(set(), len(OUR_NODES))

    def _write_parameters(self):
        layout = self.layout
        values = {'robot_radius': layout.radius}
        if layout.datum:
            values['map_file'] = str(layout.map_file)
            if not layout.fixes:
                values['datum'] = '{},{}'.format(*layout.datum)
        else:
            values['landmarks_file'] = str(layout.map_file.with_name('landmarks.yaml'))
        path = self.folder / 'nav_language.yaml'
        path.write_text(yaml.safe_dump({'/**': {'ros__parameters': values | layout.parameters}}))
        return path

    def _wait_for_nodes(self, known, count):
        def listening():
            self.processes.check()
            return len(self.user.listeners() - known) >= count

        wait_for(listening, 'our nodes to listen', 120)
        self.user.wait_until_heard()
        time.sleep(_DISCOVERY_SECONDS)
