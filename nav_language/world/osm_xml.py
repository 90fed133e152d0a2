"""OpenStreetMap's XML, with what JOSM and Overpass add to it and osmium passes over."""

from dataclasses import dataclass, field
from xml.parsers import expat

from nav_language.files import finite_number
from nav_language.world.extract import UNITS_A_DEGREE
from nav_language.world.gathering import ABSENT, CUT_OFF, Gatherer, Member, Node
from nav_language.world.tagging import is_notable

MAX_XML_BYTES = 300_000_000
_DEEPEST = 8
_UNNUMBERED = -(2**62)  # Ids from here up go to positions that come without one.
_WEB_PAGE = 'it is a web page, not a map; the download has probably failed'
_EARLY_ENDS = {
    expat.errors.codes[each]
    for each in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}
_Attributes = dict[str, str]
_Key = tuple[str, int]


def read_xml(content: bytes, gatherer: Gatherer) -> None:
    """Raises ValueError if the content is malformed or too large."""
    if len(content) > MAX_XML_BYTES:
        raise ValueError(
            f'it holds more than the limit of {MAX_XML_BYTES:,} bytes of XML; '
            'convert it to .osm.pbf with "osmium cat"'
        )
    parser = expat.ParserCreate()
    document = _Document(parser)
    try:
        parser.Parse(content.lstrip(), True)
    except expat.ExpatError as error:
        if not document.has_begun:
            start = content[:60].decode(errors='replace')
            raise ValueError(f'it is no OpenStreetMap file; it begins {start!r}') from error
        cause = CUT_OFF if error.code in _EARLY_ENDS else expat.ErrorString(error.code)
        raise ValueError(f'line {error.lineno}: {cause}') from error
    except KeyError as error:
        raise ValueError(f'line {parser.CurrentLineNumber}: {error} is missing') from error
    except (ValueError, LookupError) as error:
        raise ValueError(f'line {parser.CurrentLineNumber}: {error}') from error
    document.hand_to(gatherer)


@dataclass
class _Object:
    """The node, way or relation that is being read."""

    key: _Key
    tags: _Attributes = field(default_factory=dict)
    line: list[int] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)


class _Document:
    """Objects by id, since they come in any order, and from Overpass often twice, once bare."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self.has_begun = False
        self._parser = parser
        self._positions: dict[int, Node] = {}
        self._tags: dict[_Key, _Attributes] = {}
        self._ways: dict[int, list[int]] = {}
        self._members: dict[int, list[Member]] = {}
        self._centres: dict[_Key, int] = {}
        self._depth = 0
        self._object: _Object | None = None
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.buffer_text = True

    def hand_to(self, gatherer: Gatherer) -> None:
        tags = self._tags
        for key, centre in self._centres.items():  # Often all that Overpass's "out center" gives.
            drawn = key[0] == 'w' and any(n in self._positions for n in self._ways.get(key[1], ()))
            if not drawn and is_notable(tags.get(key, {})):
                tags['n', centre] = tags.pop(key)
        for number, members in sorted(self._members.items()):
            gatherer.relation(tags.get(('r', number), {}).items(), members)
        for number in sorted(number for kind, number in tags if kind == 'n'):
            gatherer.node(tags['n', number].items(), self._node(number))
        for number, line in sorted(self._ways.items()):
            gatherer.way(number, tags.get(('w', number), {}).items(), map(self._node, line))

    def _node(self, number: int) -> Node:
        return self._positions.get(number, (number, ABSENT, ABSENT))

    def _start(self, name: str, attributes: _Attributes) -> None:
        self._depth += 1
        if self._depth == 1:
            if name != 'osm':
                raise ValueError(_WEB_PAGE if name == 'html' else f'it is <{name}>, not <osm>')
            self.has_begun = True
        elif self._depth == 2:
            self._begin(name, attributes)
        elif self._depth > _DEEPEST:
            raise ValueError('it is nested too deeply')
        elif self._object:
            self._add(self._object, name, attributes)

    def _begin(self, name: str, attributes: _Attributes) -> None:
        self._parser.CharacterDataHandler = _refuse_failure if name == 'remark' else None
        deleted = attributes.get('action') == 'delete' or attributes.get('visible') == 'false'
        wanted = name in ('node', 'way', 'relation') and not deleted
        self._object = _Object((name[0], self._placed(attributes, 'id'))) if wanted else None

    def _add(self, owner: _Object, name: str, attributes: _Attributes) -> None:
        if name == 'tag':
            owner.tags[attributes['k']] = attributes['v']
            self._tags[owner.key] = owner.tags
        elif name == 'member':
            owner.line = []
            member = attributes['type'][:1], _id(attributes['ref']), attributes.get('role', '')
            self._members[owner.key[1]] = owner.members
            owner.members.append(member)
        elif name == 'nd':
            owner.line.append(self._placed(attributes, 'ref'))
            if owner.members:  # "out geom" draws a member here; the way itself says more.
                self._ways.setdefault(owner.members[-1][1], owner.line)
            else:
                self._ways[owner.key[1]] = owner.line
        elif name == 'center':
            self._centres[owner.key] = self._placed(attributes, 'id')

    def _end(self, name: str) -> None:
        self._depth -= 1

    def _placed(self, attributes: _Attributes, id_key: str) -> int:
        """The id of an element, whose position is noted if it has one."""
        if 'lat' not in attributes:
            return _id(attributes.get(id_key, '0'))
        latitude, longitude = _units(attributes['lat'], 90), _units(attributes['lon'], 180)
        made_up = _UNNUMBERED + (latitude << 32) + longitude
        number = _id(attributes[id_key]) if id_key in attributes else made_up
        self._positions[number] = number, latitude, longitude
        return number


def _id(text: str) -> int:
    if not text.removeprefix('-').isdecimal() or len(text) > 18:
        raise ValueError(f'{text!r:.40} is no id')
    return int(text)


def _units(text: str, most: int) -> int:
    degrees = finite_number(text, 'a latitude or longitude')
    if abs(degrees) > most:
        raise ValueError(f'{degrees} degrees is off the earth')
    return round(degrees * UNITS_A_DEGREE)


def _refuse_doctype(name: str, system: str | None, public: str | None, has_rules: bool) -> None:
    if name.lower() == 'html':
        raise ValueError(_WEB_PAGE)
    if has_rules:
        raise ValueError('it declares XML entities or rules, which no map needs')


def _refuse_failure(remark: str) -> None:
    if 'error' in remark:
        raise ValueError(f'it is incomplete; Overpass says: {remark:.200}')
