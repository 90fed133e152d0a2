"""How a way looks to someone who gives directions, from OpenStreetMap's tags."""

from enum import IntFlag

from nav_language.world.access import Tags

_PATHS = {'footway', 'path', 'cycleway', 'steps', 'track', 'bridleway', 'raceway'}
_ROADS_IF_NAMED = {'service', 'pedestrian', 'construction'}
_YARDS = {'driveway', 'parking_aisle', 'drive-through', 'emergency_access'}


class Trait(IntFlag):
    """A plain two-way road has none. One-way traffic runs in the order of a way's points."""

    NONE = 0
    MINOR = 1
    PAVEMENT = 2
    ONE_WAY = 4
    SLIP_ROAD = 8
    ROUNDABOUT = 16
    BRIDGE = 32
    TUNNEL = 64
    MAIN = 128


def is_minor(tags: Tags) -> bool:
    """Whether a way makes no junction with a road."""
    return not _is_ring(tags) and (
        tags['highway'] in _PATHS
        or (tags['highway'] in _ROADS_IF_NAMED and 'name' not in tags)
        or tags.get('service') in _YARDS
        or tags.get('area') == 'yes'
    )


def _is_ring(tags: Tags) -> bool:
    return tags.get('junction') in ('roundabout', 'circular')


def traits_of(tags: Tags) -> Trait:
    highway, ring = tags['highway'], _is_ring(tags)
    holds = {
        Trait.MINOR: is_minor(tags),
        Trait.PAVEMENT: tags.get('footway') == 'sidewalk',
        Trait.ONE_WAY: ring or tags.get('oneway') in ('yes', '1', 'true', '-1'),
        Trait.SLIP_ROAD: highway.endswith('_link'),
        Trait.ROUNDABOUT: ring,
        Trait.MAIN: highway in ('trunk', 'primary', 'secondary'),
        Trait.BRIDGE: tags.get('bridge', 'no') != 'no',
        Trait.TUNNEL: tags.get('tunnel', 'no') not in ('no', 'building_passage'),
    }
    return Trait(sum(trait for trait, held in holds.items() if held))


def is_square(tags: Tags) -> bool:
    paved = tags.get('highway') == 'pedestrian' and 'name' in tags
    is_area = tags.get('area') == 'yes' or tags.get('type') == 'multipolygon'
    return tags.get('place') == 'square' or (paved and is_area)
