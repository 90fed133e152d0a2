"""What matters in an OpenStreetMap file, gathered into flat arrays as a reader comes by it."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from nav_language.world import access
from nav_language.world.cache import Arrays
from nav_language.world.extract import STREETS, UNITS_A_DEGREE, Role
from nav_language.world.lines import Lines
from nav_language.world.projection import Projection
from nav_language.world.tagging import READ_KEYS, TELLING_KEYS, is_notable
from nav_language.world.traits import is_minor

Node = tuple[int, int, int]
"""An id, a latitude and a longitude, in `UNITS_A_DEGREE`."""

Member = tuple[str, int, str]
"""The first letter of a type, an id and a role."""

Pairs = Iterable[tuple[str, str]]
ABSENT = 2**31 - 1  # Osmium's latitude for a node that the file lacks.
CUT_OFF = 'it ends too early, as a download that was cut off does; fetch it again'
NO_STREET = 'it has no street or path that a ground robot may use'
CUT_OUT = 'cut out a part with "osmium extract"'
MAX_NODES = 30_000_000
_NO_NODES = 'its ways come without their nodes; ask Overpass for "out geom;"'
_METRES_A_POINT = 10.0


class Gatherer:
    """Takes all relations first, since they say which ways are outlines, then nodes and ways."""

    def __init__(self) -> None:
        self._areas: list[tuple[dict[str, str], list[int]]] = []
        self._outlines: dict[int, list[Node]] = {}
        self._street_of: dict[tuple[str, int], str] = {}
        self._tag_sets: dict[str, int] = {}
        self._features = array('i')
        self._nodes = array('q')
        self._open_streets = array('i')  # The position at which each begins.
        self._lacks_nodes = False

    def relation(self, pairs: Pairs, members: Iterable[Member]) -> None:
        tags = self._tags(pairs)
        if tags.get('type') == 'multipolygon' and is_notable(tags):
            outer = [way for kind, way, role in members if kind == 'w' and role != 'inner']
            self._areas.append((tags, outer))
            self._outlines |= {way: [] for way in outer}
        elif tags.get('type') == 'associatedStreet' and 'name' in tags:
            self._street_of |= {(kind, number): tags['name'] for kind, number, _ in members}

    def node(self, pairs: Pairs, node: Node) -> None:
        tags = self._tags(pairs, ('n', node[0]))
        if node[1] != ABSENT and not TELLING_KEYS.isdisjoint(tags):
            lit = tags.get('highway') == 'traffic_signals'
            self._add(Role.LIGHT if lit else Role.POINT, tags, [node])

    def way(self, number: int, pairs: Pairs, references: Iterable[Node]) -> None:
        tags = self._tags(pairs, ('w', number))
        role, notable = _role_of_line(tags), is_notable(tags)
        if role is None and not notable and number not in self._outlines:
            return
        nodes = list(references)
        # An extract cuts ways at its edge; the pieces must not be joined across the gaps.
        runs = [list(run) for absent, run in itertools.groupby(nodes, _is_absent) if not absent]
        for run in runs:
            if role is not None and len(run) > 1:
                self._add(role, tags, run)
                if role in STREETS and not access.way_closure(tags):
                    self._open_streets.extend(run[0][1:])
        present = list(itertools.chain(*runs))
        self._lacks_nodes |= role in STREETS and not present
        if number in self._outlines:
            self._outlines[number] = present
        if notable and present and nodes[0][0] == nodes[-1][0]:
            self._add(Role.AREA, tags, present)

    def finish(self) -> Arrays:
        """The fields of an `Extract`.

        Raises:
            ValueError: There is no street to drive on.
        """
        if not self._open_streets:
            raise ValueError(_NO_NODES if self._lacks_nodes else NO_STREET)
        for tags, ways in self._areas:
            if outline := _chained([self._outlines[way] for way in dict.fromkeys(ways)]):
                self._add(Role.AREA, tags, outline)
        roles, tag_sets, sizes = np.asarray(self._features).reshape(-1, 3).T
        nodes = np.asarray(self._nodes).reshape(-1, 3)
        middle = np.median(np.reshape(self._open_streets, (-1, 2)) / UNITS_A_DEGREE, axis=0)
        lines = Lines(Projection(*middle).to_metres(nodes[:, 1:] / UNITS_A_DEGREE), sizes)
        if not np.isfinite(lines.points).all():
            raise ValueError('it spreads over too much of the earth to be laid flat')
        corners = [each.reduceat(lines.points, lines.firsts) for each in (np.minimum, np.maximum)]
        texts = [text.encode() for text in self._tag_sets]
        return {
            'middle': middle,
            'roles': roles.astype(np.int8),
            'tag_sets': tag_sets,
            'sizes': sizes,
            'weights': np.add.reduceat(1 + lines.steps / _METRES_A_POINT, lines.firsts),
            'boxes': np.vstack([corner.T for corner in corners]).astype(np.float32),
            'ids': nodes[:, 0],
            'positions': nodes[:, 1:].astype(np.int32),
            'text': np.frombuffer(b''.join(texts), np.uint8),
            'text_starts': np.cumsum([0, *map(len, texts)]),
        }

    def _tags(self, pairs: Pairs, key: tuple[str, int] | None = None) -> dict[str, str]:
        tags = {name: value for name, value in pairs if name in READ_KEYS}
        if key in self._street_of and not tags.get('addr:street'):
            tags['addr:street'] = self._street_of[key]
        return tags

    def _add(self, role: Role, tags: dict[str, str], nodes: Sequence[Node]) -> None:
        text = '\0'.join(itertools.chain(*tags.items()))
        tag_set = self._tag_sets.setdefault(text, len(self._tag_sets))
        self._features.extend((role, tag_set, len(nodes)))
        self._nodes.extend(itertools.chain(*nodes))
        if len(self._nodes) > 3 * MAX_NODES:
            raise ValueError(f'it uses more than the limit of {MAX_NODES:,} nodes; {CUT_OUT}')


def _role_of_line(tags: access.Tags) -> Role | None:
    if access.is_street(tags):
        return Role.PATH if is_minor(tags) else Role.ROAD
    if access.is_wall(tags) and access.is_on_the_ground(tags):
        return Role.WALL
    return Role.NUMBERING if 'addr:interpolation' in tags else None


def _is_absent(node: Node) -> bool:
    return node[1] == ABSENT


def _chained(lines: list[list[Node]]) -> list[Node]:
    """The longest outline that some lines make, end to end."""
    unused = {index: line for index, line in enumerate(lines) if line}
    ending_at = defaultdict(list)
    for index, line in reversed(unused.items()):
        for end in (line[0], line[-1]):
            ending_at[end].append(index)
    longest: list[Node] = []
    while unused:
        outline = [*unused.popitem()[1]]
        while waiting := ending_at[outline[-1]]:
            if joined := unused.pop(waiting.pop(), None):
                outline += (joined if joined[0] == outline[-1] else joined[::-1])[1:]
        longest = max(longest, outline, key=len)
    return longest
