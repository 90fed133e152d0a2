"""What OpenStreetMap's tags forbid a ground robot, which counts as a pedestrian on wheels."""

from collections.abc import Mapping

Tags = Mapping[str, str]

_ROADS = ('primary', 'secondary', 'tertiary')
_HIGHWAYS = {
    **dict.fromkeys((*_ROADS, *(f'{road}_link' for road in _ROADS)), ''),
    **dict.fromkeys(('unclassified', 'residential', 'living_street', 'service', 'road'), ''),
    **dict.fromkeys(('track', 'pedestrian', 'footway', 'path', 'cycleway'), ''),
    **dict.fromkeys(('motorway', 'motorway_link'), 'a motorway'),
    **dict.fromkeys(('trunk', 'trunk_link'), 'a trunk road'),
    **dict.fromkeys(('busway', 'bus_guideway'), 'a bus road'),
    'steps': 'steps',
    'construction': 'roadworks',
    'bridleway': 'a bridleway',
    'raceway': 'a racetrack',
}
_HAZARDS = (
    ('motorroad', {'yes'}, 'a motor road'),
    ('conveying', {'yes', 'forward', 'backward', 'reversible'}, 'a moving walkway'),
    ('ford', {'yes', 'stepping_stones'}, 'a ford'),
    ('highway', {'elevator'}, 'a lift'),
    ('kerb', {'raised'}, 'a raised kerb'),
    ('smoothness', {'horrible', 'very_horrible', 'impassable'}, 'rough ground'),
)
_DENIED = {
    *('no', 'private', 'permit', 'restricted', 'military', 'emergency', 'use_sidepath'),
    *('agricultural', 'forestry'),
}
_PASSABLE = {
    *('no', 'entrance', 'bollard', 'block', 'planter', 'kerb', 'cycle_barrier', 'toll_booth'),
    *('gate', 'lift_gate', 'swing_gate', 'sliding_gate', 'height_restrictor', 'sally_port'),
}


def is_street(tags: Tags) -> bool:
    """Whether a speaker sees a way here, be it one that the robot may use or not."""
    return tags.get('highway') in _HIGHWAYS


def way_closure(tags: Tags) -> str:
    """What keeps the robot off a street, such as "steps", or nothing."""
    if closure := _HIGHWAYS[tags['highway']] or _hazard(tags):
        return closure
    if tags.get('sac_scale', 'hiking') not in ('strolling', 'hiking'):
        return 'a mountain path'
    if tags.get('wheelchair') == 'no':
        return 'a way that is unfit for wheels'
    return 'a private or closed way' if _is_denied(tags) else ''


def node_closure(tags: Tags) -> str:
    """What keeps the robot from passing a point of a street, such as "a stile", or nothing."""
    barrier = tags.get('barrier', 'no')
    name = 'barrier' if barrier == 'yes' else barrier.replace('_', ' ')
    if barrier not in _PASSABLE:
        return f'{"an" if name.startswith(tuple("aeiou")) else "a"} {name}'
    shut = _is_denied(tags) or tags.get('locked') == 'yes' or tags.get('wheelchair') == 'no'
    return f'an impassable {name}' if shut and barrier != 'no' else _hazard(tags)


def is_wall(tags: Tags) -> bool:
    """Whether a line that is no street cannot be crossed."""
    return tags.get('barrier', 'no') not in _PASSABLE


def is_on_the_ground(tags: Tags) -> bool:
    return tags.get('layer', '0') == '0' and all(
        tags.get(key, 'no') == 'no' for key in ('bridge', 'tunnel')
    )


def _hazard(tags: Tags) -> str:
    return next((name for key, values, name in _HAZARDS if tags.get(key) in values), '')


def _is_denied(tags: Tags) -> bool:
    return not _DENIED.isdisjoint(tags.get('foot', tags.get('access', '')).split(';'))
