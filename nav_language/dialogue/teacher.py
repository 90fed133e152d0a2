"""Learning the names of places from what is said and clicked."""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nav_language.answer import Answer
from nav_language.dialogue.lessons import Lesson, lesson_in
from nav_language.errors import FileError, NavLanguageError
from nav_language.language.keywords import is_yes
from nav_language.language.words import MAX_CHARACTERS, spoken_words
from nav_language.places import names
from nav_language.places.place_file import PlaceFile
from nav_language.places.siting import Site
from nav_language.route.wording import the
from nav_language.world import Landmark, OccupancyGrid, Pose, World
from nav_language.world.geometry import Floats
from nav_language.world.landmark_file import MAX_CORNERS

_RECENT_SECONDS = 60.0
_SAME_SPOT = 0.5
_AGREES = re.compile(r'(?:(?:yes|yeah|ok|okay|sure|(?:move|save|rename|delete) it)(?: please)? ?)+')
_DECLINES = re.compile(r'(?:(?:no|nope|dont|do not|leave it|keep it|thanks|thank you|please) ?)+')


@dataclass(frozen=True)
class Note(Answer):
    """A reply about a name. Its outcome is "stay": even a question leaves a drive alone."""

    state: Literal['noted', 'asking', 'failed'] = 'noted'


@dataclass(frozen=True)
class _Change:
    """A landmark in the place of another, either of which may be none, and what to say then."""

    old: Landmark | None
    new: Landmark | None
    report: str


class Teacher:
    """Saves new names at once, and asks before it moves, renames or forgets a place.

    Args:
        clock: Gives seconds, by which clicks, "it" and an open question lapse.
        patience: Seconds for which a question stays open.
    """

    def __init__(self, file: PlaceFile, clock: Callable[[], float], patience: float = 30) -> None:
        self._file, self._clock, self._patience = file, clock, patience
        self._saves = True
        self._clicks: tuple[Floats, ...] = ()
        self._latest: Landmark | None = None
        self._offer: _Change | None = None
        self._clicked_at = self._taught_at = self._asked_at = 0.0

    @property
    def clicks(self) -> Floats:
        """The points that the next name is for."""
        recent = self._clock() - self._clicked_at < _RECENT_SECONDS
        return np.array(self._clicks if recent else ()).reshape(-1, 2)

    @property
    def is_asking(self) -> bool:
        return self._offer is not None and self._clock() - self._asked_at < self._patience

    def click(self, point: Floats) -> None:
        self._clicks, self._clicked_at = (*self.clicks, point)[-MAX_CORNERS:], self._clock()

    def drop(self) -> None:
        """Withdraw the question, and the clicks."""
        self._offer, self._clicks = None, ()

    def rehearsal(self) -> 'Teacher':
        """One that answers the same, but saves nothing."""
        trial = copy.copy(self)
        trial._saves = False
        return trial

    def hear(
        self, heard: str, spelt: str, pose: Pose, world: World, *, routed: bool
    ) -> Note | None:
        """None if the utterance is not about names.

        Args:
            heard, spelt: What was said without the wake word, and the transcript as it came.
            routed: Directions are in force, so that "forget the desk" is about those.
        """
        words = spoken_words(heard[:MAX_CHARACTERS])
        if not words or not isinstance(world.ground, OccupancyGrid):
            return None
        offer, self._offer = self._offer if self.is_asking else None, None
        if offer and (is_yes(words) or _AGREES.fullmatch(' '.join(words))):
            return self._make(offer)
        if offer and _DECLINES.fullmatch(' '.join(words)):
            return Note('stay', 'I have changed nothing.')
        lesson, site = lesson_in(heard, spelt), Site(world.ground, world.landmarks)
        if lesson is None or (lesson.act == 'forget' and routed and not lesson.sure):
            return None
        latest = self._latest if self._clock() - self._taught_at < _RECENT_SECONDS else None
        if lesson.subject:
            return self._revise(lesson, names.called(lesson.subject, site.landmarks), pose, site)
        # "Call it the larder" renames only the place that has just been named.
        if lesson.act == 'name' or (lesson.act == 'rename' and (len(self.clicks) or not latest)):
            return self._name(lesson, pose, site)
        meant = latest or site.room_at(pose.point)
        return self._revise(lesson, [meant] if meant else [], pose, site)

    def misplaced(self, text: str, world: World) -> str:
        """A sentence about a place that is mentioned, but was named on another map; or nothing."""
        here = set(world.landmarks)
        elsewhere = [each for each in self._file.landmarks if each not in here]
        for name, place in names.mentioned(text, elsewhere):
            if not names.called(name, here):
                return f'I learned {the(place)} on a different map. '
        return ''

    def _name(self, lesson: Lesson, pose: Pose, site: Site) -> Note | None:
        clicks, known = self.clicks, names.called(lesson.name, site.landmarks)
        sure = lesson.sure or len(clicks) > 0
        if known and not sure:
            return None
        self._clicks, clicks = (), clicks if len(clicks) > 2 else clicks[-1:]
        try:
            if len(clicks):
                new = site.at(lesson.name, lesson.kind, clicks)
            else:
                new = site.by(lesson.name, lesson.kind, pose, lesson.bearing)
        except NavLanguageError as error:
            return _refusal(f'I cannot save that place: {error}.')
        spots = np.vstack([new.centre, clicks if len(clicks) else pose.point])
        if len(clicks) < 3 and (old := next((it for it in known if _is_at(it, spots)), None)):
            self._latest, self._taught_at = old, self._clock()
            return Note('stay', f'I already know {the(old)} here.')
        what = _described(new, len(clicks), lesson.bearing)
        adding = _Change(None, new, f'I have saved {what} as {the(new)}.')
        if lesson.another or not known:
            return self._make(adding) if sure else self._ask(adding, f'save {what} as {the(new)}')
        if len(known) > 1:
            return self._ask(adding, f'save {what} as one more {new.name}')
        moving = _Change(known[0], names.moved(known[0], new), f'I have moved {the(new)}.')
        return self._ask(moving, f'move it to {what}', f'I know {the(new)} in another place. ')

    def _revise(self, lesson: Lesson, known: list[Landmark], pose: Pose, site: Site) -> Note | None:
        if not known:
            unknown = f'called "{lesson.subject}"' if lesson.subject else 'here'
            return _refusal(f'I know no place {unknown}.') if lesson.sure else None
        old = min(known, key=lambda each: each.distance_to(pose.point))
        it = the(old) if len(known) == 1 else f'the nearest {old.name}'
        if lesson.act == 'forget':
            rest = names.without_name(old, lesson.subject)
            what = f'the name "{lesson.subject}"' if rest else it
            return self._ask(_Change(old, rest, f'I have forgotten {what}.'), f'forget {what}')
        renamed = replace(names.without_name(old, lesson.name) or old, name=lesson.name)
        new = the(renamed)
        if names.namesakes(lesson.name, old, site.landmarks):
            return _refusal(f'Another place is called {new}, so I have changed nothing.')
        if lesson.act == 'rename':
            change = _Change(old, renamed, f'I have renamed {it} to {new}.')
            return self._ask(change, f'rename {it} to {new}')
        change = _Change(old, names.with_alias(old, lesson.name), f'I also know {it} as {new} now.')
        return self._make(change) if lesson.sure else self._ask(change, f'also call {it} {new}')

    def _ask(self, change: _Change, deed: str, reason: str = '') -> Note:
        self._offer, self._asked_at = change, self._clock()
        return Note('stay', f'{reason}Shall I {deed}?', state='asking')

    def _make(self, change: _Change) -> Note:
        try:
            if self._saves:
                with self._file.editing() as draft:
                    draft.change(change.old, change.new)
        except FileError as error:
            return _refusal(f'I cannot change {error.path.name}: {error.cause}.')
        self._latest, self._taught_at = change.new, self._clock()
        return Note('stay', change.report)


def _refusal(reply: str) -> Note:
    return Note('stay', reply, state='failed')


def _is_at(place: Landmark, spots: Floats) -> bool:
    has_an_inside = place.is_region and len(place.points) > 2
    return bool(place.distances_to(spots).min() <= (0 if has_an_inside else _SAME_SPOT))


def _described(place: Landmark, clicks: int, bearing: float | None) -> str:
    """So that the speaker can tell what was taken."""
    noun: str = place.kind if len(place.points) > 1 else 'spot'
    noun = 'thing' if place.kind == 'object' else noun
    if clicks:
        return 'your outline' if clicks > 2 else f'the {noun} that you clicked'
    if noun == 'thing':
        return 'that thing' if bearing else 'the thing in front of me'
    return f'this {noun}'
