"""Getting back the unexplored space that map_server has turned into floor.

With `free_thresh: 0.25`, as Humble's saver writes it, the grey of unexplored cells counts as
free. The message cannot show that, but the server's file can.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node

from nav_language.errors import NavLanguageError
from nav_language.ros.messages import steady_timer
from nav_language.world import OccupancyGrid
from nav_language.world.grid import UNKNOWN
from nav_language.world.ros_map import read_ros_map

_ASKING_SECONDS, _MOST_TRIES = 0.2, 25


class ServedFile:
    """Asks the publisher of `map` for its file, and calls `on_found` when it has answered."""

    def __init__(self, node: Node, on_found: Callable[[], None]) -> None:
        self._node, self._on_found = node, on_found
        self._path: Path | None = None
        self._clients: dict[str, Any] = {}
        self._tries = 0
        self._timer = steady_timer(node, _ASKING_SECONDS, self._ask)

    def look_for(self, grid: OccupancyGrid) -> None:
        self._tries = 0 if (grid.cells == UNKNOWN).any() else _MOST_TRIES
        self._timer.reset()
        self._ask()

    def restored(self, grid: OccupancyGrid) -> OccupancyGrid:
        """The grid with its unexplored cells, if the file is of the same map."""
        if self._path and not (grid.cells == UNKNOWN).any():
            with suppress(NavLanguageError):  # The server may be on another computer.
                stored = read_ros_map(self._path).cells
                if stored.shape == grid.cells.shape and np.all(
                    (stored == grid.cells) | (stored == UNKNOWN)
                ):
                    return OccupancyGrid(stored, grid.resolution, grid.origin)
        return grid

    def _ask(self) -> None:
        self._tries -= 1
        if self._tries < 0:
            self._timer.cancel()
            return
        for server in self._node.get_publishers_info_by_topic('map'):
            name = f'{server.node_namespace.rstrip("/")}/{server.node_name}/get_parameters'
            if name not in self._clients and 'UNKNOWN' not in name:  # Not yet discovered.
                self._clients[name] = self._node.create_client(GetParameters, name)
            if (client := self._clients.get(name)) and client.service_is_ready():
                answer = client.call_async(GetParameters.Request(names=['yaml_filename']))
                answer.add_done_callback(lambda done: self._on_answer(done.result().values))

    def _on_answer(self, values: list[Any]) -> None:
        self._tries = 0
        if values and values[0].string_value and Path(values[0].string_value) != self._path:
            self._path = Path(values[0].string_value)
            self._on_found()
