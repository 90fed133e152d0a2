"""Which of OpenStreetMap's tags are read, and what they call a thing."""

from nav_language.world.access import Tags
from nav_language.world.traits import is_square

_CATEGORY_KEYS = (
    *('amenity', 'shop', 'leisure', 'tourism', 'historic', 'cuisine', 'sport', 'railway'),
    'highway',
)
_ALIAS_KEYS = ('name:en', 'short_name', 'alt_name', 'brand')
_UNREMARKABLE = {
    *('yes', 'no', 'crossing', 'street_lamp', 'give_way', 'stop', 'turning_circle', 'switch'),
    *('signal', 'traffic_signals', 'waste_basket', 'bench', 'level_crossing'),
}
TELLING_KEYS = frozenset(
    (
        *(*_CATEGORY_KEYS, 'name', 'place', 'addr:housenumber', 'addr:interpolation'),
        *('barrier', 'kerb', 'ford', 'motorroad', 'conveying', 'smoothness'),
    )
)
"""What has none of these is of no interest."""

READ_KEYS = TELLING_KEYS | {
    *(*_ALIAS_KEYS, 'addr:street', 'type', 'area', 'access', 'foot', 'wheelchair', 'locked'),
    *('sac_scale', 'layer', 'bridge', 'tunnel', 'oneway', 'junction', 'direction', 'service'),
    'footway',
}
"""All other tags are dropped as a file is read."""


def categories_of(tags: Tags) -> tuple[str, ...]:
    if is_square(tags):
        return ('square',)
    values = (value for key in _CATEGORY_KEYS if key in tags for value in tags[key].split(';'))
    return tuple(v.replace('_', ' ') for v in values if v and v not in _UNREMARKABLE)


def aliases_of(tags: Tags) -> tuple[str, ...]:
    return tuple(tags[key] for key in _ALIAS_KEYS if key in tags)


def is_notable(tags: Tags) -> bool:
    """Whether an outline is that of a landmark."""
    if 'highway' in tags:
        return is_square(tags)
    return bool(tags.get('name') or 'addr:housenumber' in tags or categories_of(tags))
