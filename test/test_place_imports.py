"""Places from tables, Nav2's files and Gazebo worlds."""

import csv
import json
import math
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nav_language import FileError, Pose
from nav_language.cli.main import main
from nav_language.places.imports import read_places
from nav_language.world import read_landmarks

WORLD = """<sdf version="1.9"><world name="home">
  <include><uri>model://ground_plane</uri><pose>0 0 0 0 0 0</pose></include>
  <include><uri>https://example.invalid/models/FoodCart</uri><pose>1 2 0 0 0 0</pose></include>
  <model name="Bed_01_001"><include><uri>model://bed</uri></include><pose>9 9 0 0 0 0</pose></model>
  <model name="coffee_table"><pose degrees="true">5 5 0 0 0 90</pose><link name="top">
    <pose>1 0 0.4 0 0 0</pose>
    <collision name="c"><geometry><box><size>2 1 0.1</size></box></geometry></collision>
  </link></model>
  <model name="lamp"><pose>1 1 2.6 0 0 0</pose></model>
  <model name="statue"><link name="baked into its mesh"/></model>
  <model name="rover"><pose>0 0 0 0 0 0</pose><joint name="j"/><plugin name="drive"/></model>
  <state><model name="Bed_01_001"><pose>3 4 0 0 0 0</pose></model></state>
</world></sdf>"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        places = read_places(tmp_path / name, **options)
        return [(each.name, each.kind, *each.centre.round(3).tolist()) for each in places]

    return read


def graph(*properties):
    point = {'type': 'Point', 'coordinates': [1, 2, 0]}
    edge = {'geometry': {'type': 'MultiLineString'}, 'properties': {'id': 9, 'name': 'edge'}}
    nodes = [{'geometry': point, 'properties': each} for each in properties]
    return json.dumps({'type': 'FeatureCollection', 'features': [*nodes, edge]})


@pytest.mark.parametrize(
    'content',
    [
        'name,x,y\ncafé,1.5,-2\n101,3,4\n',
        '\ufeffOur places\r\n\r\nName;X (m);Y (m);\r\ncafé;1,5;-2;\r\n;;;\r\n101;3;4;\r\n',
        'sep=;\nid;y_mm;x_mm;Place name\n1;-2000;1500;café\n2;4000;3000;101'.encode('cp1252'),
        'label\tx\ty\tyaw\rcafé\t150 cm\t\u22122\t90\r101\t3\t4\t0\r'.encode('utf-16'),
        'name, x, y\n"café", "1,5", -2\nname, x, y\n101, 3, 4\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(read, content):
    assert read('places.CSV', content) == [('café', 'room', 1.5, -2), ('101', 'object', 3, 4)]


@given(
    st.text(st.characters(categories='LNP'), max_size=12),
    st.integers(-99_999, 99_999),
    st.sampled_from(',;\t|'),
)
def test_any_name_and_number_come_through_a_table(tmp_path, name, centimetres, separator):
    with (tmp_path / 'places.csv').open('w', newline='', encoding='utf-8') as stream:
        row = [f'a{name}', str(centimetres / 100).replace('.', ','), 0]
        csv.writer(stream, delimiter=separator).writerows([['name', 'x', 'y'], row])
    (place,) = read_places(tmp_path / 'places.csv')
    assert (place.name, place.centre[0]) == (normalize('NFC', f'a{name}'), centimetres / 100)


def test_an_encoding_and_an_origin_can_be_given(read):
    content = 'name,x,y\nщит,1,3'.encode('cp1251')
    places = read('a.csv', content, encoding='cp1251', origin=Pose(1, 1, math.pi / 2))
    assert places == [('щит', 'object', 2, 0)]


def test_nav2s_files_give_their_places(read, tmp_path):
    assert read('a.geojson', graph({'id': 0})) == [('node 0', 'area', 1, 2)]
    named = graph({'id': 0}, {'id': 1, 'metadata': {'Name': 'packing_table'}})
    assert read('a.geojson', named) == [('packing table', 'area', 1, 2)]
    saved = 'waypoints: {waypoint0: {pose: [1, 2, 0], orientation: [1, 0, 0, 0]}}'
    assert read('a.yaml', saved) == [('waypoint 0', 'area', 1, 2)]
    docks = 'docks: {home_dock: {type: a, frame: map, pose: [1, 2, 1.5708]}}'
    assert read('a.yaml', docks) == [('home dock', 'object', 1, 2)]
    assert read_places(tmp_path / 'a.yaml')[0].front == pytest.approx(-math.pi / 2, abs=1e-3)


def test_a_world_gives_the_things_that_stand_in_it(read, caplog):
    assert read('home.world', WORLD) == [
        ('food cart', 'object', 1, 2),
        ('Bed', 'object', 3, 4),
        ('coffee table', 'object', 5, 6),
    ]
    assert 'left out "statue"' in caplog.text


@pytest.mark.parametrize(
    ('name', 'content', 'cause'),
    [
        ('a.csv', 'sofa,1,2', 'no row has the headings'),
        ('a.csv', 'name,x,y\nsofa,1,5,2,5', 'line 2: it has more cells'),
        ('a.csv', 'name,x,y\n\nsofa,"1,250",2', 'line 3: x "1,250" may be'),
        ('a.csv', 'name,x,y\nsofa,1', 'line 2: y must be a finite number'),
        ('a.csv', 'name,x,y,front\nsofa,1,2,90', 'line 2: front 90 is no angle in radians'),
        ('a.csv', 'name,x (px),y (px)\nsofa,1,2', 'unknown unit "px"'),
        ('a.csv', 'name,x,y\n', 'between 1 and 5,000'),
        ('a.geojson', graph({'frame': 'odom'}), 'feature 1: it is in the frame "odom"'),
        ('a.geojson', '[' * 100_000, 'nested too deeply'),
        ('a.yaml', 'docks: {dock1: {pose: [1, 2]}}', 'dock "dock1": pose must be'),
        ('a.sdf', '<sdf><world>', 'not XML: .*line 1'),
        ('a.sdf', '<!DOCTYPE a [<!ENTITY b "c">]><sdf/>', 'EntitiesForbidden'),
        ('a.sdf', WORLD.replace('degrees=', 'relative_to='), 'model "coffee_table": a pose is'),
        ('a.xlsx', '', 'expected a .csv'),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(read, name, content, cause):
    with pytest.raises(FileError, match=rf'{name}: .*{cause}'):
        read(name, content)


def test_importing_twice_adds_nothing_and_moves_only_when_told(tmp_path):
    source, target = tmp_path / 'a.csv', tmp_path / 'landmarks.yaml'
    for x, options, status, now in (
        (1, [], 0, 1),
        (1, [], 0, 1),
        (2, [], 1, 1),
        (2, ['--replace'], 0, 2),
    ):
        source.write_text(f'name,x,y\nchair,{x},0\nchair,5,0\n')
        assert (
            main(['places', 'import', str(source), '--landmarks', str(target), *options]) == status
        )
        assert [each.centre[0] for each in read_landmarks(target)] == [now, 5]
