"""A stage as the files of a Gazebo Harmonic world."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from nav_language.errors import FileError
from nav_language.files import blaming, replacing
from nav_language.simulation.meshes import stl_of
from nav_language.simulation.scenery import Piece, scenery_of
from nav_language.simulation.stage import Stage
from nav_language.world import OccupancyGrid

WORLD_FILE = 'world.sdf'
_SIGNATURE = 'Made by nav-language export, which overwrites files that carry this line.'
_UNSEEN_BY_LIDAR = 2  # The lidar's visibility_mask is 1.
_VIEW_PITCH = 1.1


def export_world(stage: Stage, folder: Path) -> Path:
    """Write `world.sdf` and its meshes into a folder, and return the former.

    Raises:
        FileError: The folder is not writable, or a file in the way is not from an earlier export.
    """
    files = {folder / name: content for name, content in world_files(stage).items()}
    with blaming(folder):
        for path in files:
            if (path.exists() or path.is_symlink()) and not _is_ours(path):
                raise FileError(path, 'it is not from an earlier export; choose another folder')
        (folder / 'meshes').mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            with replacing(path) as stream:
                stream.write(content)
        for path in (folder / 'meshes').glob('*.stl'):
            stale = re.fullmatch(r'\d+-(solid|paint)', path.stem) and path not in files
            if stale and _is_ours(path):
                path.unlink()
    return folder / WORLD_FILE


def world_files(stage: Stage) -> dict[str, bytes]:
    """The contents of the world's files by their relative paths."""
    root = _template(WORLD_FILE)
    world = root[0]
    _fit(world, stage.grid)
    robot = _template('robot.sdf')[0]
    _put(robot, 'pose', [stage.start.x, stage.start.y, 0, 0, 0, stage.start.yaw])
    world.append(robot)
    files = {}
    taken = {'world', *(child.get('name', '') for child in world)}
    for number, piece in enumerate(scenery_of(stage.grid, stage.landmarks)):
        meshes = {}
        for role, triangles in (('solid', piece.solid), ('paint', piece.paint)):
            if len(triangles):
                meshes[role] = f'meshes/{number}-{role}.stl'
                files[meshes[role]] = stl_of(triangles, _SIGNATURE.encode())
        if meshes:
            name = _model_name(piece.name, taken)
            taken.add(name)
            world.append(_model(name, piece, meshes))
    root.insert(0, ElementTree.Comment(f' {_SIGNATURE} '))
    ElementTree.indent(root)
    # ASCII, because `gz sim` reads the file in the locale's encoding.
    return files | {WORLD_FILE: ElementTree.tostring(root, 'us-ascii') + b'\n'}


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open('rb') as stream:
        return _SIGNATURE.encode() in stream.read(200)


def _template(name: str) -> Element:
    return ElementTree.parse(Path(__file__).with_name(name)).getroot()


def _fit(world: Element, grid: OccupancyGrid) -> None:
    """Lay the floor under the map, and aim the window's camera at it."""
    size = np.array(grid.cells.shape[::-1]) * grid.resolution
    x, y = grid.origin + size / 2
    _put(world, "model[@name='floor']/pose", [x, y, 0, 0, 0, 0])
    for role in ('collision', 'visual'):
        _put(world, f"model[@name='floor']/link/{role}/geometry/plane/size", size)
    distance = 0.8 * size.max()
    eye = [x, y - distance * np.cos(_VIEW_PITCH), distance * np.sin(_VIEW_PITCH)]
    _put(world, 'gui/plugin/camera_pose', [*eye, 0, _VIEW_PITCH, np.pi / 2])


def _model_name(name: str, taken: set[str]) -> str:
    """SDF wants unique names, and reserves `::` and `__name__`; XML bars control characters."""
    name = re.sub(':+', ':', ''.join(filter(str.isprintable, name))).strip('_')
    numbered = (f'{name} {number}' for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _model(name: str, piece: Piece, meshes: dict[str, str]) -> Element:
    model = Element('model', name=name)
    _put(model, 'static', 'true')
    link = SubElement(model, 'link', name='link')
    for role, uri in meshes.items():
        visual = SubElement(link, 'visual', name=role)
        _put(visual, 'geometry/mesh/uri', uri)
        for light in ('ambient', 'diffuse'):
            _put(visual, f'material/{light}', [*piece.colour, 1])
        if role == 'solid':
            _put(SubElement(link, 'collision', name='collision'), 'geometry/mesh/uri', uri)
        else:
            _put(visual, 'visibility_flags', [_UNSEEN_BY_LIDAR])
    return model


def _put(element: Element, path: str, value: str | Iterable[float]) -> None:
    """Set the text at a path, adding the elements that are missing."""
    for tag in path.split('/'):
        child = element.find(tag)
        element = SubElement(element, tag) if child is None else child
    element.text = value if isinstance(value, str) else ' '.join(f'{each:.8g}' for each in value)
