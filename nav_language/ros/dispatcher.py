"""Takes transcripts and requests through the conversation, and their routes to the navigator."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rclpy.node import Node

from nav_language.answer import STOPPED, Answer
from nav_language.dialogue import Conversation
from nav_language.dialogue.teacher import Note
from nav_language.driving import Progress
from nav_language.errors import NavLanguageError
from nav_language.language.keywords import after_stop, after_wake_word, partial_stops
from nav_language.ros.announcer import Announcer
from nav_language.ros.inbox import Inbox
from nav_language.ros.link import Link
from nav_language.ros.localisation import locator_for
from nav_language.ros.managed import Health
from nav_language.ros.maps import Maps
from nav_language.ros.messages import guarded
from nav_language.ros.requests import Request, RequestId
from nav_language.ros.settings import InterpreterSettings
from nav_language.world import Pose

_LONGEST_WAIT = 10.0
_WORTH_TELLING = 0.01


class Dispatcher:
    """The conversation runs on a worker thread alone, so that "stop" never waits for the model."""

    def __init__(self, node: Node, settings: InterpreterSettings) -> None:
        self._node, self._settings = node, settings
        self._locator = locator_for(node, settings)
        self._out = Announcer(node, settings.map_frame)
        self._worker = ThreadPoolExecutor(1)
        self._conversation: Conversation | None = None
        self._lock = threading.RLock()  # Guards the fields below, and the order of what goes out.
        self._is_active = False
        self._last_stop = 0
        self._memory_ends = math.inf
        self._driving: Request | None = None
        self._latest: Request | None = None  # The last to start, end or question a drive.
        self._done = -math.inf
        self._told: str | None = None
        self._link = Link(node, settings.heartbeat_timeout, self._lock, self._on_progress)
        self._maps = Maps(
            node, settings, self._out, self._locator.pose, self._announce, self._on_other_map
        )
        self._inbox = Inbox(
            node, settings.speech_topics, self._take, self._on_partial, self._on_malformed
        )

    def activate(self) -> None:
        self._is_active, self._told = True, None
        self._announce()

    def deactivate(self) -> bool:
        with self._lock:
            if self._is_active:
                self._is_active = False
                self._halt(next(self._inbox.serials))
                self._later(self._forget)
            return self._link.settled

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._maps.close()

    def health(self) -> Health:
        problems = [self._maps.problem, *self._inbox.ears.problems]
        problems.append(self._maps.places.problem if self._maps.places else None)
        problems.append(None if isinstance(pose := self._pose(), Pose) else str(pose))
        problems.append(None if self._link.has_navigator else 'no navigator is running')
        return Health('driving' if self._driving else 'listening', list(filter(None, problems)))

    def _announce(self) -> None:
        """Say whether there is a map, but not again for each that SLAM sends."""
        with self._lock:
            interpreter, problem = self._maps.current, self._maps.problem
            if self._is_active and self._told != (problem or ''):
                self._told = problem or ''
                if interpreter:
                    self._out.show(None, interpreter.world)
                self._out.status(None, 'waiting' if problem else 'idle', cause=problem)
            elif interpreter:
                self._out.show_places(interpreter.world)

    def _on_other_map(self) -> None:
        with self._lock:
            self._told = None
            if self._driving:
                self._link.stop()
                self._on_progress(Progress('failed', cause='my map was changed for another'))
            self._last_stop = next(self._inbox.serials)
        self._later(self._forget)

    def _on_partial(self, text: str) -> None:
        """The final transcript gets the reply, and may turn out to be a direction."""
        if partial_stops(text, self._settings.wake_word):
            with self._lock:
                self._halt(next(self._inbox.serials), text)
            self._later(self._pause)

    def _on_malformed(self, name: RequestId, cause: str) -> None:
        self._out.status(name, 'failed', cause=cause)

    def _take(self, request: Request) -> None:
        addressed = after_wake_word(request.text, self._settings.wake_word)
        if not request.preview and after_stop(addressed or request.text) is not None:
            with self._lock:
                self._halt(request.serial, request.text)
                self._publish(request, STOPPED)
            request = replace(request, stopped=True)  # What follows may be a correction.
        if self._is_active:
            self._later(partial(self._interpret, request, self._pose()))
        elif not (request.spoken or request.stopped):
            self._out.status(request.name, 'failed', cause='the interpreter is not active')

    def _on_progress(self, progress: Progress) -> None:
        drive, state = self._driving, progress.state
        if drive is None:
            return
        done = max(progress.done, self._done)
        if state != 'driving' or done - self._done >= _WORTH_TELLING:
            self._done = done
            self._out.status(drive.name, state, progress=done, cause=progress.cause)
            self._out.show_progress(done)
        self._later(partial(self._track, self._pose()))
        if state == 'driving':
            return
        self._driving = None
        if state == 'arrived':
            self._out.say('I have arrived.')
            self._later(partial(self._unless_superseded, drive, self._forget))
            return
        self._memory_ends = time.monotonic() + self._settings.pause_timeout
        self._later(partial(self._unless_superseded, drive, self._pause))
        if state == 'failed':
            set_off = done >= _WORTH_TELLING
            self._out.say(
                f'{"I had to stop:" if set_off else "I understood, but"} {progress.cause}.'
            )

    def _halt(self, serial: int, heard: str | None = None) -> None:
        """End the drive, and let nothing that was said before `serial` start one."""
        self._last_stop = max(serial, self._last_stop)
        self._link.stop(heard)
        self._end_drive()

    def _end_drive(self) -> None:
        if self._driving:
            self._out.status(self._driving.name, 'stopped', progress=max(self._done, 0))
            self._driving = None
            self._memory_ends = time.monotonic() + self._settings.pause_timeout

    def _pose(self) -> Pose | NavLanguageError:
        try:
            return self._locator.pose()
        except NavLanguageError as error:
            return error

    def _later(self, job: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The node is closing.
            self._worker.submit(guarded(self._node, job))

    def _interpret(self, request: Request, pose: Pose | NavLanguageError) -> None:
        try:
            conversation = self._conversation_on_latest_map()
            if not isinstance(pose, Pose):
                raise pose
            if time.monotonic() - request.heard_at > _LONGEST_WAIT:
                raise NavLanguageError('I was too busy to answer in time')
            if request.heard_at > self._memory_ends:
                self._forget()
            if request.preview:
                self._preview(request, conversation, pose)
            else:
                self._act(
                    request, conversation.hear(request.text, pose, addressed=not request.spoken)
                )
        except NavLanguageError as error:
            self._refuse(request, str(error))
        except Exception:
            self._refuse(request, 'something went wrong in my interpreter')
            raise

    def _conversation_on_latest_map(self) -> Conversation:
        interpreter, settings = self._maps.interpreter(), self._settings
        self._conversation = self._conversation or Conversation(
            interpreter,
            wake_word=settings.wake_word,
            confirm=settings.confirm,
            echoes=self._out.echoes,
            teacher=self._maps.places.teacher if self._maps.places else None,
        )
        self._conversation.interpreter = interpreter
        return self._conversation

    def _preview(self, request: Request, conversation: Conversation, pose: Pose) -> None:
        answer = conversation.preview(request.text, pose)
        with self._lock:
            self._out.route(
                request.name, answer.route, conversation.interpreter.world, preview=True
            )
            self._out.status(
                request.name, 'previewed', cause=None if answer.route else answer.reply
            )

    def _act(self, request: Request, answer: Answer) -> None:
        with self._lock:
            if request.stopped and answer.outcome == 'stop':
                return
            if request.serial < self._last_stop and not isinstance(answer, Note):
                if not request.spoken:
                    self._out.status(request.name, 'stopped')
                return
            if answer.outcome in ('stop', 'ask'):
                self._halt(request.serial, request.text if answer.outcome == 'stop' else None)
            self._publish(request, answer)

    def _refuse(self, request: Request, cause: str) -> None:
        if request.stopped:
            self._forget()
        elif not (request.spoken and self._out.echoes.heard(request.text)):
            self._out.status(request.name, 'failed', cause=cause)
            if not request.preview:
                self._out.say(f'I cannot take directions now: {cause}.')

    def _publish(self, request: Request, answer: Answer) -> None:
        out, route, asking = self._out, answer.route, answer.outcome == 'ask'
        if answer.outcome == 'stay':
            if not request.spoken:
                state: str = answer.state if isinstance(answer, Note) else 'ignored'
                out.status(request.name, state, cause=answer.reply or None)
            out.say(answer.reply)
            return
        drivable = route and self._link.has_navigator
        if route and drivable:
            self._link.drive(route)
            self._end_drive()
            self._driving, self._done = request, -math.inf
        patience = self._settings.answer_timeout if asking else self._settings.pause_timeout
        self._memory_ends = time.monotonic() + (math.inf if route else patience)
        if interpreter := self._maps.current:
            out.route(request.name, route, interpreter.world)
        if route and not drivable:
            self._halt(request.serial)
            out.status(request.name, 'failed', cause='no navigator is running')
            out.say(f'I understood: {route.description}. But no navigator is running.')
            self._forget()
            return
        state = 'accepted' if route else 'asking' if asking else 'stopped'
        out.status(request.name, state, cause=answer.reply if asking else None)
        out.say(answer.reply)
        self._latest = request

    def _track(self, pose: Pose | NavLanguageError) -> None:
        if self._conversation and isinstance(pose, Pose):
            self._conversation.track(pose)

    def _pause(self) -> None:
        if self._conversation:
            self._conversation.pause()

    def _forget(self) -> None:
        self._memory_ends = math.inf
        if self._conversation:
            self._conversation.forget()

    def _unless_superseded(self, drive: Request, job: Callable[[], None]) -> None:
        """Something said just before a drive ended may have been answered since."""
        if self._latest is drive:
            job()
