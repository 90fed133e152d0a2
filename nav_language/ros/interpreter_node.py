"""Transcripts, a map and a pose in; routes, replies and commands for the navigator out."""

import itertools
import math
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import String

from nav_language.answer import STOPPED, Answer
from nav_language.dialogue import Conversation
from nav_language.errors import NavLanguageError
from nav_language.interpreter.interpreter import Interpreter
from nav_language.language.keywords import after_stop, after_wake_word
from nav_language.papers.systems import chosen_model
from nav_language.ros.announcer import Announcer
from nav_language.ros.localisation import locator_for
from nav_language.ros.messages import LATCHED, PROGRESS_TOPIC, QUEUE, grid_from, json_content
from nav_language.ros.requests import Request
from nav_language.ros.settings import InterpreterSettings, declare, world_from
from nav_language.route import Route
from nav_language.world import Pose, World, read_landmarks

_LONGEST_WAIT = 10.0


class InterpreterNode(Node):
    """The model and new maps run on a worker thread, so that "stop" waits for neither."""

    def __init__(self, **options: Any) -> None:
        super().__init__('nav_language_interpreter', **options)
        self._settings = settings = declare(self, InterpreterSettings)
        self._model = chosen_model(settings.model_file, settings.system)
        self._locator = locator_for(self, settings)
        self._out = Announcer(self, settings.map_frame)
        self._worker = ThreadPoolExecutor(1)
        self._conversation: Conversation | None = None
        self._no_map = f'no map has come on {self.resolve_topic_name("map")}'
        self._maps_received = 0
        self._memory_ends = math.inf
        self._serials = itertools.count(1)
        self._lock = threading.RLock()  # Guards the two below, and the order of what goes out.
        self._last_stop = 0
        self._driving: Request | None = None

        if settings.map_file:
            self._adopt(world_from(settings))
        else:
            self._landmarks = (
                read_landmarks(settings.landmarks_file) if settings.landmarks_file else ()
            )
            self._out.status(None, 'waiting', cause=self._no_map)
            self.create_subscription(OccupancyGrid, 'map', self._on_map, LATCHED)
        for topic in dict.fromkeys(settings.speech_topics):
            self.create_subscription(String, topic, self._on_speech, QUEUE)
        self.create_subscription(String, 'nav_language/request', self._on_request, QUEUE)
        self.create_subscription(String, PROGRESS_TOPIC, self._on_progress, QUEUE)

    def wind_down(self) -> bool:
        """Stop any drive before the node goes; True once nothing is left to wait for."""
        with self._lock:
            self._last_stop = next(self._serials)
            self._command(self._last_stop, None)
        self._worker.shutdown(wait=False, cancel_futures=True)
        return True

    def _on_speech(self, message: String) -> None:
        serial = next(self._serials)
        self._take(Request(serial, f'speech-{serial}', message.data))

    def _on_request(self, message: String) -> None:
        content = {}
        try:
            content = json_content(message)
            self._take(Request.from_program(next(self._serials), content))
        except NavLanguageError as error:
            self._out.status(content.get('id'), 'failed', cause=str(error))

    def _take(self, request: Request) -> None:
        addressed = after_wake_word(request.text, self._settings.wake_word)
        if not request.preview and after_stop(addressed or request.text) is not None:
            with self._lock:
                self._last_stop = request.serial
                self._publish(request, STOPPED)
            request = replace(request, stopped=True)  # What follows may be a correction.
        try:
            pose: Pose | NavLanguageError = self._locator.pose()
        except NavLanguageError as error:
            pose = error
        self._later(lambda: self._interpret(request, pose))

    def _on_map(self, message: OccupancyGrid) -> None:
        self._maps_received += 1
        self._later(partial(self._prepare, message, self._maps_received))

    def _on_progress(self, message: String) -> None:
        try:
            report = json_content(message)
            serial, state, done, cause = (
                report[key] for key in ('serial', 'state', 'done', 'cause')
            )
        except (NavLanguageError, KeyError) as error:
            self.get_logger().warning(f'Ignoring a progress message: {error}')
            return
        with self._lock:
            drive = self._driving
            if drive is None or drive.serial != serial:
                return
            self._out.status(drive.name, state, progress=done, cause=cause)
            if state == 'driving':
                self._track()
                return
            self._driving = None
            if state == 'stopped':  # The navigator heard the stop first; the route is kept.
                self._memory_ends = time.monotonic() + self._settings.pause_timeout
                return
            self._out.say(f'I understood, but {cause}.' if cause else 'I have arrived.')
        self._later(self._forget_unless_busy)

    def _track(self) -> None:
        with suppress(NavLanguageError):
            if conversation := self._conversation:
                self._later(partial(conversation.track, self._locator.pose()))

    def _later(self, job: Callable[[], None]) -> None:
        def run() -> None:
            try:
                job()
            except Exception:  # The pool would swallow it.
                self.get_logger().error(traceback.format_exc())

        self._worker.submit(run)

    def _prepare(self, message: OccupancyGrid, number: int) -> None:
        if number < self._maps_received:
            return
        try:
            if message.header.frame_id not in ('', self._settings.map_frame):
                raise NavLanguageError(f'the map is not in the frame {self._settings.map_frame}')
            self._adopt(World(grid_from(message), self._landmarks))
        except NavLanguageError as error:
            self._conversation, self._no_map = None, str(error)
            self._out.status(None, 'waiting', cause=self._no_map)

    def _adopt(self, world: World) -> None:
        settings = self._settings
        interpreter = Interpreter(
            world, self._model, radius=settings.robot_radius, min_confidence=settings.min_confidence
        )
        interpreter.prepare()
        if self._conversation:
            self._conversation.interpreter = interpreter
            return
        self._conversation = Conversation(
            interpreter,
            wake_word=settings.wake_word,
            confirm=settings.confirm,
            echoes=self._out.echoes,
        )
        self._out.markers(None, world)
        self._out.status(None, 'idle')

    def _interpret(self, request: Request, pose: Pose | NavLanguageError) -> None:
        conversation = self._conversation
        if conversation is None or not isinstance(pose, Pose):
            self._refuse(request, self._no_map if conversation is None else str(pose))
            return
        if time.monotonic() - request.heard_at > _LONGEST_WAIT:
            self._refuse(request, 'I was too busy to answer in time')
            return
        if request.preview:
            self._preview(request, conversation.interpreter, pose)
            return
        if request.heard_at > self._memory_ends:
            self._forget()
        answer = conversation.hear(request.text, pose, addressed=not request.spoken)
        with self._lock:
            if request.stopped and answer.outcome == 'stop':
                return
            if request.serial >= self._last_stop:
                self._publish(request, answer)
            elif not request.spoken:
                self._out.status(request.name, 'stopped')

    def _preview(self, request: Request, interpreter: Interpreter, pose: Pose) -> None:
        answer = interpreter.interpret(request.text, pose)
        self._out.route(request.name, answer.route, interpreter.world, preview=True)
        self._out.status(request.name, 'previewed', cause=None if answer.route else answer.reply)

    def _refuse(self, request: Request, cause: str) -> None:
        if request.stopped:
            self._forget()
        elif not self._out.echoes.heard(request.text):
            self._out.status(request.name, 'failed', cause=cause)
            if not request.preview:
                self._out.say(f'I cannot take directions now: {cause}.')

    def _publish(self, request: Request, answer: Answer) -> None:
        if answer.outcome == 'stay':
            if not request.spoken:
                self._out.status(request.name, 'ignored', cause=answer.reply or None)
            if answer.reply:
                self._out.say(answer.reply)
            return
        self._command(request.serial, answer.route)
        asking = answer.outcome == 'ask'
        patience = self._settings.answer_timeout if asking else self._settings.pause_timeout
        self._memory_ends = time.monotonic() + (math.inf if answer.route else patience)
        if self._conversation:
            self._out.route(request.name, answer.route, self._conversation.interpreter.world)
        if answer.route is None:
            self._out.status(
                request.name,
                'asking' if asking else 'stopped',
                cause=answer.reply if asking else None,
            )
            self._out.say(answer.reply)
        elif self._out.has_navigator:
            self._driving = request
            self._out.status(request.name, 'accepted')
            self._out.say(answer.reply)
        else:
            self._out.status(request.name, 'failed', cause='no navigator is running')
            self._out.say(f'I understood: {answer.route.description}. But no navigator is running.')
            self._forget()

    def _command(self, serial: int, route: Route | None) -> None:
        self._out.command(serial, route)
        if self._driving:
            self._out.status(self._driving.name, 'stopped')
            self._driving = None

    def _forget(self) -> None:
        self._memory_ends = math.inf
        if self._conversation:
            self._conversation.forget()

    def _forget_unless_busy(self) -> None:
        if self._driving is None and self._memory_ends == math.inf:
            self._forget()
