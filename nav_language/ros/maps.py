"""An interpreter for the latest map, places, keepout mask and footprint."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from nav_msgs import msg as navigation
from rclpy.node import Node

from nav_language.errors import NavLanguageError
from nav_language.interpreter.interpreter import Interpreter
from nav_language.papers.systems import chosen_model
from nav_language.ros.announcer import Announcer
from nav_language.ros.datum import DatumFinder
from nav_language.ros.footprint import Footprint
from nav_language.ros.messages import LATCHED, grid_from, guarded
from nav_language.ros.places import Places
from nav_language.ros.settings import InterpreterSettings, world_from
from nav_language.ros.unexplored import ServedFile
from nav_language.world import OccupancyGrid, Pose, World
from nav_language.world.grid import FREE

_STILL_FREE = 0.7


class Maps:
    """Prepares maps on a thread of its own. While a map only grows, the last one stays in use.

    Args:
        on_prepared: Called from that thread, when there is a new interpreter or a new problem.
        on_other_map: Called when a map of some other place has come.

    Raises:
        NavLanguageError: A file that the parameters name is missing or wrong.
    """

    def __init__(
        self,
        node: Node,
        settings: InterpreterSettings,
        out: Announcer,
        locate: Callable[[], Pose],
        on_prepared: Callable[[], None],
        on_other_map: Callable[[], None],
    ) -> None:
        self.current: Interpreter | None = None
        self._node, self._settings = node, settings
        self._on_prepared, self._on_other_map = on_prepared, on_other_map
        self._model = chosen_model(settings.model_file, settings.system)
        self._problem = f'no map has come on {node.resolve_topic_name("map")}'
        self._thread = ThreadPoolExecutor(1)
        self._awaited: Future[None] | None = None
        self._wanted, self._submitting = 0, threading.Lock()
        self._world: World | None = world_from(settings) if settings.map_file else None
        self._mask: OccupancyGrid | None = None
        self._finder: DatumFinder | None = None
        self._served: ServedFile | None = None
        self._footprint = Footprint(node, settings.robot_radius, self._renew)
        indoors = self._world is None or self._world.indoors
        self.places = Places(node, settings, out, self._renew) if indoors else None
        if self._world is None:
            self._served = ServedFile(node, self._renew)
            node.create_subscription(navigation.OccupancyGrid, 'map', self._on_map, LATCHED)
        elif indoors or settings.datum or not settings.fix_topic:
            self.current = self._prepared(self._completed(self._world, None))
        else:
            self._world = None
            self._finder = DatumFinder(node, settings.fix_topic, locate, self._on_datum)
        if settings.keepout_topic:
            node.create_subscription(
                navigation.OccupancyGrid, settings.keepout_topic, self._on_mask, LATCHED
            )

    @property
    def problem(self) -> str | None:
        """Why there is no interpreter."""
        if self.current:
            return None
        return self._finder.problem if self._finder else self._problem

    def interpreter(self) -> Interpreter:
        """Waits for a map that is being prepared, unless the last one still holds.

        Raises:
            NavLanguageError: There is no usable map.
        """
        if self.places:
            self.places.watch()
        while (awaited := self._awaited) and not awaited.done():
            awaited.result()
        if (current := self.current) is None:
            raise NavLanguageError(self.problem)
        return current

    def close(self) -> None:
        self._wanted += 1
        self._thread.shutdown()

    def _on_map(self, message: navigation.OccupancyGrid) -> None:
        before = self._world.ground if self._world else None
        try:
            grid = self._grid_from(message, 'the map')
        except NavLanguageError as error:
            self._world = None
            self._submit(partial(_refused, error), awaited=True)
            return
        if isinstance(before, OccupancyGrid) and _are_alike(grid, before):
            return
        grows = isinstance(before, OccupancyGrid) and _has_grown(before, grid)
        self._world = World(grid)
        if self._served:
            self._served.look_for(grid)
        self._renew(awaited=not grows)
        if before and not grows:
            self._on_other_map()

    def _on_mask(self, message: navigation.OccupancyGrid) -> None:
        try:
            mask = self._grid_from(message, 'the keepout mask')
        except NavLanguageError as error:
            self._node.get_logger().error(f'Ignoring the keepout mask: {error}')
            return
        if self._mask is None or not _are_alike(mask, self._mask):
            self._mask = mask
            self._renew()

    def _on_datum(self, datum: tuple[float, float]) -> None:
        self._finder, self._problem = None, 'the street map is being loaded'
        placed = replace(self._settings, datum=f'{datum[0]},{datum[1]}')
        self._submit(partial(world_from, placed), awaited=True)

    def _grid_from(self, message: navigation.OccupancyGrid, name: str) -> OccupancyGrid:
        if message.header.frame_id not in ('', self._settings.map_frame):
            raise NavLanguageError(f'{name} is not in the frame {self._settings.map_frame}')
        return grid_from(message)

    def _renew(self, *, awaited: bool = True) -> None:
        if self._world and self._world.indoors:
            self._submit(partial(self._completed, self._world, self._mask), awaited=awaited)

    def _completed(self, world: World, mask: OccupancyGrid | None) -> World:
        if not (self.places and isinstance(world.ground, OccupancyGrid)):
            return world
        grid = self._served.restored(world.ground) if self._served else world.ground
        return World(grid, self.places.on(grid), keepout_mask=mask)

    def _submit(self, load: Callable[[], World], *, awaited: bool) -> None:
        with self._submitting:
            self._wanted += 1
            preparing = guarded(self._node, partial(self._prepare, load, self._wanted))
            job, last = self._thread.submit(preparing), self._awaited
            # The job that is awaited gives way to this one if it has not begun.
            if awaited or (last and not last.running() and not last.done()):
                self._awaited = job

    def _prepare(self, load: Callable[[], World], number: int) -> None:
        if number < self._wanted:
            return
        try:
            self.current = self._prepared(load())
        except NavLanguageError as error:
            self.current, self._problem = None, str(error)
        self._on_prepared()

    def _prepared(self, world: World) -> Interpreter:
        interpreter = Interpreter(
            world,
            self._model,
            radius=self._footprint.radius,
            min_confidence=self._settings.min_confidence,
        )
        interpreter.prepare()
        return interpreter


def _refused(error: NavLanguageError) -> World:
    raise error


def _are_alike(one: OccupancyGrid, other: OccupancyGrid) -> bool:
    same_frame = (one.origin, one.resolution) == (other.origin, other.resolution)
    return same_frame and np.array_equal(one.cells, other.cells)


def _has_grown(before: OccupancyGrid, after: OccupancyGrid) -> bool:
    """Whether most of the old floor is still floor, as it is while SLAM runs."""
    coarse = OccupancyGrid(before.cells[2::5, 2::5], 5 * before.resolution, before.origin)
    was_free = coarse.free()
    return bool((coarse.sample_grid(after)[was_free] == FREE).sum() >= _STILL_FREE * was_free.sum())
