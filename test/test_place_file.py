"""Reading the landmark file as people write it, and changing it without loss."""

import os
import re
import resource
import signal
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from nav_language import FileError, Landmark, demo
from nav_language.cli.main import main
from nav_language.places.place_file import PlaceFile
from nav_language.world import read_landmarks
from nav_language.world.landmark_file import MAX_LANDMARKS

HAND_WRITTEN = """\
# Our flat
landmarks:
- name: 007  # Bond's room
  point: [1.50, 2]

# Furniture
- Name: null
  Point: [3, 4]  # Measured twice
  front: 1.57

# Things that move
- {name: 'no', point: [5, 6]}
# The end
"""


def spot(name, x=1.0):
    return Landmark(name, np.array([[x, 2.0]]))


def add(file, place):
    with file.editing() as draft:
        draft.change(None, place)


@pytest.fixture
def file(tmp_path):
    (tmp_path / 'landmarks.yaml').write_text(HAND_WRITTEN)
    return PlaceFile(tmp_path / 'landmarks.yaml')


def names_in(file):
    return [each.name for each in read_landmarks(file.path)]


@pytest.mark.parametrize(
    'shape',
    [
        'point: 1.5, -2',
        'Point: (1,5; \u22122)',
        'point: {x: 1.5, y: -2, z: 0}',
        'polygon: [[1, -3], [2, -3], [2, -1], [1, -1], [1, -3]]',
        'polygon: [[1, -3], [2, -1], [2, -3], [1, -1]]',
    ],
)
def test_shapes_are_read_as_people_type_them(file, shape):
    file.path.write_text(f'Landmarks:\n- name: rug\n  {shape}\n', 'utf-8')
    (rug,) = read_landmarks(file.path)
    assert rug.centre.tolist() == [1.5, -2]
    assert len(rug.points) == 1 or not rug.distances_to(np.array([[1.5, -2.9], [1.1, -2]])).any()
    assert len(rug.points) in (1, 4)


@pytest.mark.parametrize(
    ('text', 'cause'),
    [
        ('version: 2\nlandmarks: []', 'only version 1'),
        ('landmarks: [{name: a, point: [1, 1], map: b}]', 'map "b" is not listed'),
        ('landmarks: [{name: a, polygon: [0 0, 4 4, 4 0, 3 2, 0 4]}]', r'\("a"\): polygon crosses'),
        ('landmarks: [{name: a, point: [1e300, 1]}]', 'farther out than the limit'),
        (f'landmarks: [{{name: {"a" * 101}, point: [1, 1]}}]', 'limit of 100 characters'),
        (f'landmarks: [{{name: a, polygon: [{"1 1, " * 1001}]}}]', 'limit of 1,000 corners'),
        (f'landmarks: [{"a, " * (MAX_LANDMARKS + 1)}]', 'limit of 5,000 landmarks'),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_or_a_limit_is_named(file, text, cause):
    file.path.write_text(text)
    with pytest.raises(FileError, match=rf'landmarks\.yaml: .*{cause}'):
        read_landmarks(file.path)


def test_the_documented_example_loads(file):
    page = (Path(__file__).parents[1] / 'docs' / 'places.md').read_text('utf-8')
    file.path.write_text(page.split('```yaml\n')[1].split('```')[0])
    assert names_in(file) == ['sofa', 'charging dock', 'kitchen']


@pytest.mark.parametrize(('newline', 'encoding'), [('\n', 'utf-8'), ('\r\n', 'utf-16')])
def test_adding_leaves_every_line_as_it_was(file, newline, encoding):
    file.path.write_text(HAND_WRITTEN, encoding, newline=newline)
    file.path.chmod(0o640)
    add(file, spot('sofa'))
    lines = HAND_WRITTEN.splitlines()
    lines = [
        lines[0],
        'version: 1',
        *lines[1:-1],
        '- name: "sofa"',
        '  point: [1.0, 2.0]',
        lines[-1],
        '',
    ]
    assert file.path.read_bytes().decode() == newline.join(lines)
    assert file.path.stat().st_mode & 0o777 == 0o640


@given(st.lists(st.tuples(st.sampled_from(['add', 'drop', 'move', 'alias']), st.integers(0, 9))))
def test_no_series_of_changes_loses_a_comment_or_the_order(file, steps):
    file.path.write_text(HAND_WRITTEN)
    expected = list(read_landmarks(file.path))
    for step, number in steps[:6]:
        index = number % len(expected) if expected and step != 'add' else len(expected)
        old = expected[index] if index < len(expected) else None
        new = spot(f'new {number}', len(expected) + 10) if old is None else None
        if old and step == 'move':
            new = replace(old, points=np.array([[0, 0], [1, 0], [index + 1, 1.0]]), front=None)
        elif old and step == 'alias':
            new = replace(old, aliases=(*old.aliases, 'yes'))
        with file.editing() as draft:
            draft.change(old and draft.landmarks[index], new)
        expected[index : index + 1] = [new] if new else []
    found, wanted = (
        [(each.name, each.aliases, each.points.tolist(), each.front) for each in places]
        for places in (read_landmarks(file.path), expected)
    )
    assert found == wanted
    before, after = (re.findall('#.*', text) for text in (HAND_WRITTEN, file.path.read_text()))
    assert sorted(after) == sorted(before)


@given(st.text(st.characters(categories='LNPS'), max_size=20), st.sampled_from(['1', 'no', 'é']))
def test_any_name_stays_text_for_any_reader(file, opening, ending):
    file.path.write_text('')
    name = unicodedata.normalize('NFC', opening + ending)
    add(file, replace(spot(name), aliases=(name,)))
    (entry,) = yaml.safe_load(file.path.read_bytes())['landmarks']
    assert (entry['name'], entry['aliases'], names_in(file)) == (name, [name], [name])


def test_writers_at_once_lose_nothing(file):
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(lambda each: add(PlaceFile(file.path), spot(f'bay {each}')), range(12)))
    assert len(set(names_in(file))) == 3 + 12


def test_an_editors_save_in_between_is_kept(file):
    def edit():
        with file.editing() as draft:
            draft.change(None, spot('sofa'))
            file.path.write_text('landmarks: []')

    with pytest.raises(FileError, match='changed in the meantime'):
        edit()
    assert names_in(file) == []


def test_a_kill_while_writing_leaves_the_old_file_and_no_lock(file):
    program = (
        'import os, sys; from nav_language.cli.main import main;'
        'os.fsync = lambda _: os.kill(os.getpid(), 9); main(sys.argv[1:])'
    )
    command = [sys.executable, '-c', program, 'places', 'add', 'a', '1,1', '--landmarks', file.path]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert file.path.read_text() == HAND_WRITTEN
    add(file, spot('sofa'))
    assert not list(file.path.parent.glob('*.part'))


def test_a_write_that_finds_no_room_leaves_the_old_file(file):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(FileError, match='too large'):
            add(file, spot('sofa'))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.path.read_text() == HAND_WRITTEN


@pytest.mark.parametrize('broken', ['landmarks: [{name: sofa}]', 'landmarks: ['])
def test_a_broken_file_is_not_written_over_and_the_last_places_stay(file, broken):
    file.reload()
    file.path.write_text(broken)
    for use in (file.reload, lambda: add(file, spot('bed'))):
        with pytest.raises(FileError, match=r'landmarks\.yaml'):
            use()
    assert (len(file.landmarks), file.path.read_text()) == (3, broken)


def test_a_link_is_written_through_and_the_packages_demo_is_never(file, tmp_path, monkeypatch):
    monkeypatch.setenv('ROS_HOME', str(tmp_path))
    os.symlink(file.path, tmp_path / 'link.yaml')
    add(PlaceFile(tmp_path / 'link.yaml'), spot('sofa'))
    assert names_in(file)[-1] == 'sofa'
    taught = PlaceFile(map_file=demo.MAP)
    assert taught.path.is_relative_to(tmp_path)
    add(taught, spot('piano'))
    assert names_in(taught)[-2:] == ['charging dock', 'piano']


def test_the_command_goes_from_a_bare_map_to_a_route(tmp_path, capsys):
    for name in ('map.yaml', 'map.png'):
        (tmp_path / name).write_bytes(demo.MAP.with_name(name).read_bytes())

    def run(line, status=0):
        assert main([*line.split(), '--map', str(tmp_path / 'map.yaml')]) == status
        return ''.join(capsys.readouterr())

    assert 'room at 9.78,2.52, 4.5 by 5.0 m' in run('places add pantry 10,4')
    run('places alias pantry buttery')
    assert 'To the pantry' in run('follow buttery --start 1,2.6,0')
    assert '--replace' in run('places add pantry 3,6', 1)
    assert 'Changed pantry (buttery): room at 2.' in run('places add pantry 3,6 --replace')
    assert 'off the map' in run('places add chair -9,4', 1)
    run('places add chair 8,4.5')
    run('places add chair 9,7.5 --another')
    assert '--near' in run('places forget chair', 1)
    assert 'taken by: pantry' in run('places alias chair buttery --all', 1)
    assert 'Forgot chair: object at 9.' in run('places forget chair --near 9,7')
    assert 'there are: pantry, chair' in run('places forget piano', 1)
    assert len(run('places list').splitlines()) == 3


def test_a_missing_library_is_named_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, 'filelock', None)
    with pytest.raises(FileError, match=r'filelock .*rosdep install'):
        PlaceFile(tmp_path / 'landmarks.yaml').editing().__enter__()
