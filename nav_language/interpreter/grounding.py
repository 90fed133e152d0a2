"""Typed steps on streets, tied to landmarks and turned into a route by exact geometry."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nav_language.answer import NOT_ALL_FOLLOWED
from nav_language.interpreter.plain.naming import Namer
from nav_language.interpreter.plain.vocabulary import is_cue
from nav_language.interpreter.steps import Reading, Step
from nav_language.interpreter.tags import DRIVES, PLACE_KINDS, TURNS
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Link, Token, tokenize
from nav_language.route import Side, wording
from nav_language.route.route import NoRouteError, Tie
from nav_language.route.street import StreetRouteBuilder
from nav_language.world import Landmark, Pose, World
from nav_language.world.geometry import Floats

_SIDES: dict[str, Side] = {'pass_left': 'left', 'pass_right': 'right'}
_NEAR = 100.0
_CLEARLY_NEARER = 1.5
_MOST_TURNS = 3
_STOPS = {'bus stop', 'tram stop', 'subway entrance', 'platform'}


@dataclass
class Grounder:
    """Drives a builder through steps; where it has to guess, it notes a doubt and goes on."""

    world: World
    names: NameIndex
    namer: Namer | None = None
    doubts: list[str] = field(default_factory=list)

    def build(
        self, steps: Sequence[Step], builder: StreetRouteBuilder, start: Pose
    ) -> tuple[Tie, ...]:
        """Add every step.

        Raises:
            NoRouteError: A step names no known place, or cannot be driven.
        """
        choices = [self._candidates(step) if step.kind in PLACE_KINDS else [] for step in steps]
        ties = []
        for index, step in enumerate(steps):
            if step.kind in TURNS:
                builder.turn(_angle(step))
            elif step.kind in DRIVES:
                _drive(builder, step)
            elif step.kind == 'return':
                builder.come_back()
            elif step.kind == 'go':
                builder.go(self._choose(step, choices[index], builder))
            elif step.kind == 'face':
                builder.face(self._choose(step, choices[index], builder))
            else:
                landmark = self._choose(step, choices[index], builder)
                following = steps[index + 1].kind if index + 1 < len(steps) else ''
                onward: Floats | None = start.point if following == 'return' else None
                if following.startswith(('go', 'pass')):
                    nearest = min(choices[index + 1], key=lambda each: _gap(each, landmark))
                    onward = builder.spot_at(nearest)
                builder.go_past(landmark, _SIDES.get(step.kind), onward)
            ties.append(Tie(step.token.said, builder.metres, tuple(choices[index])))
        return tuple(ties)

    def doubt_unchecked(self, reading: Reading) -> None:
        """Note what the lattice takes no account of: unknown places, and caveats."""
        places = [step.token for step in reading.steps if step.kind in PLACE_KINDS]
        self.doubts += [_unknown(place) for place in places if not place.landmarks]
        if 'caveat' in reading.tags:
            self.doubts.append(NOT_ALL_FOLLOWED)

    def _candidates(self, step: Step) -> list[Landmark]:
        found = self._named(step.token)
        for token in step.near:
            anchors = self._named(token)
            gaps = np.array([min(_gap(each, anchor) for anchor in anchors) for each in found])
            if gaps.min() > _NEAR:
                self.doubts.append(f'I know no {step.token.said} at {wording.the(anchors[0])}.')
            found = [found[i] for i in np.flatnonzero(gaps <= _CLEARLY_NEARER * gaps.min())]
        return found

    def _named(self, token: Token) -> list[Landmark]:
        if not token.landmarks:  # On streets, only what is close by has been linked so far.
            first, *rest = self.names.link(tokenize(token.said)) or [token]
            token = token if rest else first
        if is_cue(token.said):
            raise NoRouteError(_unknown(token))
        exact = token.landmarks if token.link != Link.PART_OF_NAME else ()
        if token.link == Link.CATEGORY:
            exact = self.names.of_kind(token.said) or exact
        elif (
            token.link == Link.STREET
        ):  # Perhaps by one word only, as "hotel" is in a street's name.
            exact = self.names.called(token.said) or self.names.of_kind(token.said) or exact
        indices = exact or self.names.ending_with(token.said)
        if not indices and self.namer:
            indices = self.namer.landmarks_of(token.said)
        if not indices:
            indices = token.landmarks or self.names.resembling(token.said)
            if not indices:
                raise NoRouteError(_unknown(token))
            self.doubts.append(_unknown(token))
        return [self.world.landmarks[index] for index in indices]

    def _choose(self, step: Step, choices: list[Landmark], builder: StreetRouteBuilder) -> Landmark:
        if len(choices) == 1:
            return choices[0]
        # A stop bears the name of the place that it serves.
        choices = [each for each in choices if _STOPS.isdisjoint(each.categories)] or choices
        nearest = builder.nearest(choices)
        any_will_do = step.nearest or self.names.of_kind(step.token.said)
        if not any_will_do and any(_gap(each, nearest) > _NEAR for each in choices):
            self.doubts.append(
                f'I know {len(choices)} places that fit "{step.token.said}", '
                'and would take the nearest.'
            )
        return nearest


def _unknown(token: Token) -> str:
    return f'I do not know a place called "{token.said}".'


def _gap(landmark: Landmark, anchor: Landmark) -> float:
    if anchor.kind == 'street':
        return float(np.hypot(*(anchor.points - landmark.centre).T).min())
    if anchor.is_region:
        return anchor.distance_to(landmark.centre)
    return min(anchor.distance_to(landmark.centre), landmark.distance_to(anchor.centre))


def _angle(step: Step) -> float:
    quantity = step.token.quantity
    if quantity is None:
        return TURNS[step.kind]
    size = quantity.value if quantity.kind == 'angle' else math.radians(quantity.value)
    if size > _MOST_TURNS * math.tau:
        raise NoRouteError(f'I will not spin more than {_MOST_TURNS} times.')
    return math.copysign(size, TURNS[step.kind])


def _drive(builder: StreetRouteBuilder, step: Step) -> None:
    distance = step.token.quantity.value if step.token.quantity else 0.0
    if step.kind.startswith('step'):
        builder.turn(TURNS[step.kind.replace('step', 'turn')])
    builder.drive(-distance if step.kind == 'backward' else distance)
