"""The models that stand in a Gazebo world."""

import logging
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from scipy.spatial.transform import Rotation

from nav_language.files import finite_numbers
from nav_language.places.imports.nav2 import spoken
from nav_language.places.names import kind_of
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, unit
from nav_language.world.landmark_file import faults_at, landmark_from, shape_of

_BUILDING = re.compile(r'\b(?:ground(?: plane)?|floor|walls?|roof|ceiling|sun)(?: \w| \d+)*$', re.I)
_COPY_NUMBERS = re.compile(r'(?:[ _](?:0\d*|clone(?:_\d+)?))+$')
_CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) / 2
_DRUM = np.array([(x, y, z) for x, y in unit(np.arange(8) * np.pi / 4) for z in (-0.5, 0.5)])
_FLAT, _OVERHEAD = 0.05, 2.0  # Metres above the floor.
_log = logging.getLogger(__name__)


def models(content: bytes) -> Iterator[Landmark]:
    """Outlined if they are made of boxes and cylinders; a mesh or an included model is a point."""
    from defusedxml.ElementTree import fromstring

    try:
        world = fromstring(content).find('world')
    except ParseError as error:
        raise ValueError(f'it is not XML: {error}') from error
    if world is None:
        raise ValueError('expected <sdf> with a <world> in it')
    saved = {model.get('name'): model for model in world.iterfind('state/model')}
    for model in world:
        uri = (model.findtext('uri') or '').strip().rstrip('/').rsplit('/', 1)[-1]
        identifier = model.get('name') or (model.findtext('name') or uri).strip()
        name = spoken(_COPY_NUMBERS.sub('', identifier[:200]))
        is_a_robot = model.find('joint') is not None and model.find('.//plugin') is not None
        if model.tag in ('model', 'include') and not (is_a_robot or _BUILDING.search(name)):
            with faults_at(f'model "{identifier}"'):
                yield from _places(name, model, saved.get(identifier, model))


def _places(name: str, model: Element, placed: Element) -> Iterator[Landmark]:
    from shapely.geometry import MultiPoint

    parts = list(_solids(model))
    if not parts and placed.find('pose') is None and placed.find('include/pose') is None:
        _log.warning('left out "%s", which has neither a pose nor a simple shape', name)
        return
    corners = np.vstack(parts) if parts else np.zeros((1, 3))
    for include in model.findall('include')[: not parts]:
        corners = _placed(include, corners)
    corners = _placed(placed, corners)
    if corners[:, 2].min() > _OVERHEAD:
        return
    hull = MultiPoint(corners[:, :2]).convex_hull.simplify(0.01)
    points = np.array(hull.exterior.coords[:-1] if hull.area else hull.centroid.coords)
    is_flat = corners[:, 2].max() < _FLAT if parts else kind_of(name) == 'area'
    kind = 'door' if kind_of(name) == 'door' else 'area' if is_flat else 'object'
    yield landmark_from({'name': name, 'kind': kind, **shape_of(points)})


def _solids(model: Element) -> Iterator[Floats]:
    """The corners of its boxes and cylinders, in its own frame."""
    for link in model.iterfind('link'):
        for part in link.findall('collision') or link.findall('visual'):
            if (size := part.findtext('geometry/box/size')) is not None:
                yield _placed(link, _placed(part, _CUBE * finite_numbers(size.split(), 3, 'size')))
            elif (drum := part.find('geometry/cylinder')) is not None:
                sizes = [drum.findtext(tag) for tag in ('radius', 'radius', 'length')]
                yield _placed(link, _placed(part, _DRUM * finite_numbers(sizes, 3, 'a cylinder')))


def _placed(element: Element, points: Floats) -> Floats:
    """Points of an element's frame in that of its parent."""
    pose = element.find('pose')
    if pose is None or not (values := (pose.text or '').split()):
        return points
    if (frame := pose.get('relative_to', '')) not in ('', 'world', '__model__'):
        raise ValueError(f'a pose is relative to "{frame}"; give it in the frame of its parent')
    if pose.get('rotation_format') == 'quat_xyzw':
        numbers = finite_numbers(values, 7, 'a pose')
        turn = Rotation.from_quat(numbers[3:])
    else:
        numbers = finite_numbers(values, 6, 'a pose')
        turn = Rotation.from_euler('xyz', numbers[3:], pose.get('degrees') in ('true', '1'))
    return turn.apply(points) + numbers[:3]
