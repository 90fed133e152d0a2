"""The places that a step may mean, narrowed by what was said of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nav_language.indoor import relations, spots
from nav_language.indoor.labels import AT_THE_END
from nav_language.indoor.naming import PlaceNames, is_plain
from nav_language.indoor.relations import best_fitting, centres, kept
from nav_language.indoor.steps import Step, Words
from nav_language.indoor.words import Feature, feature_in, rank_in
from nav_language.language.lexicon import sound_alikes
from nav_language.route import wording
from nav_language.route.floor import Floor
from nav_language.route.layout import Layout
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats, ahead_and_left, unit

_MOST_LISTED = 5
_BY = 3.0
_IN_THE_WALL = 0.7
_SPACIOUS = {'big', 'large', 'larger', 'open'}
_COMPARING = {'closest', 'nearest', 'closer', 'nearer'}
_FROM_THE_ROBOT = {'far', 'other', 'opposite'}


@dataclass(frozen=True)
class Choice:
    """What a step's place may be.

    Attributes:
        feature: The part of a building that it is, if it has no name of its own.
        doubt: Why it is only a guess.
    """

    landmarks: list[Landmark] = field(default_factory=list)
    feature: Feature | None = None
    doubt: str = ''

    @property
    def unknown(self) -> bool:
        return not self.landmarks and self.feature is None

    @property
    def is_sure_name(self) -> bool:
        return bool(self.landmarks) and not (self.feature or self.doubt)


class Places:
    """The landmarks of one floor, and the doors that were found on it."""

    def __init__(self, floor: Floor, layout: Layout, names: PlaceNames) -> None:
        self._floor = floor
        self._layout = layout
        self._landmarks = landmarks = names.landmarks
        self.names = names
        self.aisles = [each for each in landmarks if each.kind == 'area' and each.is_long]
        self.rooms = [each for each in landmarks if each.kind == 'room' and len(each.points) > 2]
        self._members = {
            'door': layout.doors,
            'gap': layout.gaps + layout.doors,
            'room': self.rooms,
        }

    @cached_property
    def listing(self) -> str:
        """A sentence that names some of the places."""
        names = list(dict.fromkeys(wording.the(each) for each in self._landmarks))
        if not names:
            return 'No place on my map has a name.'
        more = [f'{len(names) - _MOST_LISTED} more'] if len(names) > _MOST_LISTED else []
        return f'I know {wording.listing([*names[:_MOST_LISTED], *more], "and")}.'

    def named(self, words: Words) -> Choice:
        """A landmark's name counts before a part of any building, as "hall" may be either."""
        if not words:
            return Choice()
        match, feature, plain = self.names.match(words), feature_in(words), is_plain(words)
        found = [self._landmarks[index] for index in match.landmarks]
        unknown = f'I do not know a place called "{" ".join(words)}".'
        sure = match.sure and bool(found)
        telling = not plain or (feature == 'door' and 'door' not in words[-1])
        heard = (words[-1], *sound_alikes().get(words[-1], ()))
        is_its_name = sure and len(found) == 1 and (match.exact or found[0].name.lower() in heard)
        if not feature or is_its_name or (sure and telling):
            return Choice(found, None, '' if sure else unknown)
        if feature == 'space' or (feature == 'room' and not _SPACIOUS.isdisjoint(words)):
            return (
                Choice(found, None, '' if sure else unknown)
                if found
                else Choice([], 'space', unknown)
            )
        members = self._members.get(feature, found if sure and feature == 'way' else [])
        return Choice(members, feature, '' if plain else unknown)

    def choice(self, step: Step) -> Choice:
        """The places that fit a step, wherever the robot is."""
        words = step.words('place')
        if words and step.act == 'between':
            return _gap([self.named(each) for each in step.all('place')], self._layout)
        choice = self.named(words)
        if len(words) > 1 and not self.names.is_exact(words):
            for size in range(1, len(words)):
                where, what = self.named(words[:size]), self.named(words[size:])
                apart = not any(each in what.landmarks for each in where.landmarks)
                wanting = choice.doubt or len(choice.landmarks) != 1 or choice == where
                if wanting and apart and where.is_sure_name and what.landmarks and not what.doubt:
                    # "The kitchen bin."
                    return self._by_anchors(what, step.adding(('near', words[:size])))
        if len(choice.landmarks) != 1 or not choice.is_sure_name:
            return self._by_anchors(choice, step)
        if step.part == 'end':
            return choice
        kind, anchors = choice.landmarks[0].name.split()[-1], self._anchors(step, 'near')
        if len(anchors) == 1 and anchors[0].name.endswith(kind) and anchors[0].is_region:
            return Choice(anchors)  # "the east gallery; no, the west one"
        if step.act == 'go' and 'with' not in step.said.split():
            things = [each for each in self._anchors(step, 'near') if each.kind == 'object']
            inside = kept(things, choice.landmarks[0].distances_to(centres(things)) == 0)
            if len(inside) == 1 and choice.landmarks[0].is_region:  # "in the hall, by the piano"
                return Choice(inside)
        return self._by_anchors(choice, step)

    def picked(self, step: Step, options: list[Landmark], pose: Pose) -> list[Landmark]:
        """Those of some places that fit what a step says of them as seen from a pose."""
        if options and step.has('other'):
            everyone = self.named(step.words('place')).landmarks
            meant = self.picked(step.without('other'), options, pose)
            if len(meant) == len(everyone):
                meant = [everyone[int(self.drives(everyone, pose).argmin())]]
            return [each for each in everyone if each not in meant]
        if options and not np.isnan(pose.yaw):
            options = self._by_direction(step, options, pose)
        for role, sense in (('after', 1), ('before', -1)):
            if options and (anchors := self._anchors(step, role)):
                mark = anchors[int(relations.near(anchors, options).argmin())]
                lead = sense * (self.drives(options, pose) - self.drives([mark], pose)[0])
                misfits = np.where(lead > 0, relations.near(options, [mark]) + lead / 10, np.inf)
                options = best_fitting(options, misfits)
        rank = rank_in(step.words('nth')) or -step.has('farthest') or step.has('nearest')
        if not rank or (len(options) == 1 and step.has('near', 'far')):
            return options
        drives = self.drives(options, pose)
        ranked = [options[index] for index in np.argsort(drives) if np.isfinite(drives[index])]
        return [ranked[rank - (rank > 0)]] if abs(rank) <= len(ranked) else []

    def drives(self, options: Sequence[Landmark], pose: Pose) -> Floats:
        """Roughly the metres of driving to each place."""
        cells = self._floor.planner.cells
        here = cells.of_node[[self._floor.planner.node_at(pose.point)]]
        distances = cells.distances_from(here)
        targets = (cells.of_node[self._floor.surroundings.touching(each)] for each in options)
        return np.array([distances[target].min(initial=np.inf) for target in targets])

    def parts(self, step: Step, landmark: Landmark, pose: Pose) -> list[Landmark]:
        """The spots that the end, middle, front or back of a landmark may be, likeliest first."""
        away = landmark.centre - pose.point
        if not step.part:
            way, name = (-1, 'spot before') if step.has('short') else (1, 'spot past')
            return [spots.edge_of(landmark, way * away, name, outside=True)]
        if step.part == 'middle':
            return [spots.middle_of(landmark, pose.point)]
        if step.part == 'end' and (landmark.front is None or 'foot' not in step.words('end')):
            return self._ends(step, landmark, pose)
        facing = -away if landmark.front is None else unit(landmark.front)
        if step.part == 'rear':
            facing = -away if not _FROM_THE_ROBOT.isdisjoint(step.words('rear')) else facing
            return [spots.edge_of(landmark, spots.broadside(landmark, -facing), 'back of')]
        if landmark.front is None and (anchors := self._anchors(step, 'near')):
            facing = anchors[0].centre - landmark.centre
        return [spots.edge_of(landmark, spots.broadside(landmark, facing), 'front of')]

    def _ends(self, step: Step, landmark: Landmark, pose: Pose) -> list[Landmark]:
        ends = self._by_anchors(Choice(spots.ends_of(landmark)), step).landmarks
        if step.side:
            _, left = ahead_and_left(centres(ends) - pose.point, landmark.centre - pose.point)
            return [ends[int((left * step.side * (-1 if step.has('lane') else 1)).argmax())]]
        ends.sort(key=lambda each: each.distance_to(pose.point), reverse=not step.has('nearest'))
        return ends[:1] if step.has('nearest', 'farthest') else ends

    def _by_direction(self, step: Step, options: list[Landmark], pose: Pose) -> list[Landmark]:
        offsets = centres(options) - pose.point
        ahead, left = ahead_and_left(offsets, unit(pose.yaw))
        if step.has('behind', 'ahead') and not step.has('farthest', 'nearest'):
            gaps = np.hypot(ahead, left).clip(0.1)
            along = (ahead if step.has('ahead') else -ahead) / gaps
            misfits = np.where(along > 0.2, 3 * (1 - along) + np.log1p(gaps), np.inf)
            return kept(options, (along > 0.2) & (misfits <= misfits.min() + 0.3))
        if step.act != 'go' or not step.side or len(options) == 1:
            return options
        anchors = self._anchors(step, 'near')
        if not anchors and 0 < (step.side * left > 0).sum() < len(options):
            misfits = np.where(step.side * left > 0, np.abs(ahead) + np.abs(left) / 4, np.inf)
            return best_fitting(options, misfits, 2.0)
        # With all or none on that side of the robot, it is the outermost as one looks at them.
        front = anchors[0].front if anchors else None
        view = offsets.mean(axis=0) if front is None else -unit(front)
        return [options[int((step.side * ahead_and_left(offsets, view)[1]).argmax())]]

    def _anchors(self, step: Step, role: str) -> list[Landmark]:
        return [each for words in step.all(role) for each in self.named(words).landmarks]

    def _by_anchors(self, choice: Choice, step: Step) -> Choice:
        """Rooms narrow the choice first, so that "the door" is then that room's."""
        spans = (span for span in step.spans if span[0] in ('near', 'far', 'opposite'))
        anchors = [(role, self.named(words)) for role, words in spans]
        anchors.sort(key=lambda pair: not any(each.is_region for each in pair[1].landmarks))
        narrowed = choice
        for role, anchor in anchors:
            if narrowed.landmarks and anchor.landmarks:
                narrowed = self._by_anchor(narrowed, step, role, anchor)
        if choice.feature in ('room', 'way') and narrowed.landmarks != choice.landmarks:
            return replace(narrowed, feature=None)
        return narrowed

    def _by_anchor(self, choice: Choice, step: Step, role: str, anchor: Choice) -> Choice:
        options, doubt = choice.landmarks, choice.doubt
        anchors = [each for each in anchor.landmarks if each not in options] or anchor.landmarks
        options = [each for each in options if each not in anchors] or options
        if anchor.feature:
            anchors = self._of_their_room(anchors, options)
        if step.has(AT_THE_END) and anchors[0].is_long:
            anchors = spots.ends_of(anchors[0])
        if role == 'opposite':
            misfits = relations.opposite(options, anchors, self._floor.planner.cells.yaws[0])
        else:
            misfits = (relations.near if role == 'near' else relations.far)(options, anchors)
        compares = step.has('nearest') or not _COMPARING.isdisjoint(step.said.split())
        claims = role == 'near' and not (compares or step.part or anchor.feature)
        reach = _BY * (2 if len(options) > 1 else 1) + max(each.axis[1] for each in options)
        if claims and misfits.min() > reach:
            doubt = f'I know no {" ".join(step.words("place"))} at {wording.the(anchors[0])}.'
        slack = 1.0 if choice.feature == 'gap' else 0.1
        return replace(choice, landmarks=best_fitting(options, misfits, slack), doubt=doubt)

    def _of_their_room(self, doors: list[Landmark], options: list[Landmark]) -> list[Landmark]:
        for room in self.rooms:
            if not room.distances_to(centres(options)).any():
                return kept(doors, room.distances_to(centres(doors)) <= _IN_THE_WALL) or doors
        return doors


def _gap(sides: list[Choice], layout: Layout) -> Choice:
    things = [each for side in sides for each in side.landmarks]
    if len(things) == 1 and any(side.feature == 'wall' for side in sides):
        return Choice(spots.gap_to_the_wall(things[0], layout))
    pair = relations.closest_pair(sides[0].landmarks, sides[-1].landmarks)
    doubt = ' '.join(each.doubt for each in sides if each.doubt)
    return Choice([spots.gap_between(*pair)] if pair else [], None, doubt)
