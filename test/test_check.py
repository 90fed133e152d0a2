from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from map_images import write_map
from PIL import Image
from places import box, hall, office

from nav_language import Interpreter, Landmark, Pose, World, demo
from nav_language.checking.floor import check_floor
from nav_language.checking.system import INTERPRETER, NAVIGATOR, Survey, system_findings
from nav_language.cli.main import main
from nav_language.world.map_mark import MapMark

WEST = Pose(1, 2, 0)
ROOM = hall(8, 4, [(0, 0, 8, 0.1), (0, 3.9, 8, 4)])


def point(name, x, y, **more):
    return Landmark(name, np.array([[x, y]], float), **more)


def findings_on(grid, *landmarks, start=WEST):
    report = check_floor(World(grid, landmarks), grid, start=start)
    return [str(each) for each in report.findings]


@pytest.fixture
def check(capsys, monkeypatch, tmp_path):
    def check(*arguments):
        monkeypatch.chdir(tmp_path)
        return main(['check', '--no-ros', *map(str, arguments)]), ''.join(capsys.readouterr())

    return check


def test_a_sound_map_is_drawn_and_passes(check, tmp_path):
    status, out = check('--map', demo.MAP, '--start', '1,2.6,0')
    assert (status, out.splitlines()[-1]) == (0, 'Nothing is wrong.')
    assert '20 places, 4 doors' in out
    assert Image.open(tmp_path / 'check.png').width > 500


def test_a_first_map_gets_the_readers_warnings(check, tmp_path):
    grey = np.pad(np.full((40, 40), 254), 5, constant_values=205)
    status, out = check('--map', write_map(tmp_path, grey, free_thresh=0.25, origin=[0, 0, 1]))
    assert status == 0
    assert out.count('warning: ') == 2
    assert all(words in out for words in ('0.196', 'yaw', 'no place has a name'))


@pytest.mark.parametrize('grey', [0, 205])
def test_a_map_without_floor_fails(check, tmp_path, grey):
    status, out = check('--map', write_map(tmp_path, np.full((9, 9), grey)))
    assert status == 1
    assert 'error: the map has no floor' in out


def test_a_street_map_is_read_and_no_map_is_refused(check, town_file):
    assert check('--map', town_file)[0] == 0
    assert 'give --map' in check()[1]
    assert 'radius must be' in check('--map', demo.MAP, '--radius', '0')[1]


@pytest.mark.parametrize(
    ('walls', 'place', 'cause'),
    [
        ([], point('dock', 700, 200), 'is off the map, which spans x 0 to 8 and y 0 to 4'),
        ([(3, 0, 8, 4)], point('dock', 7, 2), 'has no floor near it'),
        ([(4, 0, 4.1, 4)], point('dock', 7, 2), 'is cut off by walls'),
        ([(4, 0.3, 4.1, 4)], point('dock', 7, 2), 'cannot be reached by a robot of radius 0.2'),
        ([(6, 0, 8, 4)], box('pantry', 6.2, 1, 8, 3, 'room'), 'has no floor inside it'),
    ],
)
def test_a_place_out_of_reach_is_named_with_the_cause(walls, place, cause):
    (finding,) = findings_on(hall(8, 4, walls), place, point('sofa', 2, 3))
    assert finding.startswith(f'error: "{place.name}" at (')
    assert cause in finding


def test_a_robot_in_a_wall_is_told_and_the_largest_floor_counts():
    grid = hall(8, 4, [(2, 0, 2.2, 4)])
    stranded, dock = findings_on(grid, point('dock', 0.5, 2), start=Pose(2.1, 2))
    assert 'not on open floor' in stranded
    assert 'cut off' in dock


@settings(max_examples=15)
@given(st.floats(0, 1), st.floats(0.5, 7.9), st.floats(0.5, 3.5))
def test_a_place_is_out_of_reach_just_when_the_robot_says_so(gap, x, y):
    grid, dock = hall(8, 4, [(4, gap, 4.2, 4)]), point('dock', x, y)
    answer = Interpreter(World(grid, (dock,))).interpret('go to the dock', WEST)
    assert bool(findings_on(grid, dock)) == (answer.outcome == 'ask')


@pytest.mark.parametrize(
    ('names', 'words'),
    [
        (['flour store', 'flower store'], '"flour store" and "flower store" sound alike'),
        (['cellar', 'seller'], 'sound alike'),
        (['Room 2', 'room two'], 'sound alike'),
        (['ward B', 'ward bee'], 'sound alike'),
        (['chair', 'Chair'], 'note: the robot may ask which is meant by "chair"'),
        (['the', 'sofa'], 'warning: "go to the" is not taken for that place'),
        (['left', 'sofa'], 'warning: "go to left" is not taken for that place'),
        (['room 2', 'room 3', 'ward B', 'ward C', 'sofa', 'café', '机', '椅'], None),
    ],
)
def test_names_that_will_be_mistaken(names, words):
    findings = findings_on(ROOM, *(point(name, 3 + n / 2, 3) for n, name in enumerate(names)))
    assert [words in each for each in findings] == [True] * bool(words)


def test_a_place_of_another_map_is_named_and_not_judged():
    stranger = point('dock', 90, 2, map_mark=MapMark(((4, 2),)))
    assert findings_on(ROOM, stranger) == [
        'warning: named on a different map, so not in use: "dock"'
    ]


def test_a_place_may_have_aliases_that_sound_alike():
    assert not findings_on(ROOM, point('flour store', 3, 3, aliases=('flower store',)))


@pytest.mark.parametrize('angle', [0, 0.4])
def test_doors_and_junctions_are_where_they_were_built(angle):
    world, placed = office(angle)
    report = check_floor(world, world.ground)
    assert len(report.doors) == 6
    assert report.junctions == pytest.approx(placed([[11.5, 6.8]]), abs=0.8)


NODES = (INTERPRETER, NAVIGATOR, 'bt_navigator', 'amcl')
ACTIONS = ('navigate_through_poses', 'spin', 'backup', 'drive_on_heading')
SOUND = Survey(
    namespace='/',
    settings={'map_frame': 'map', 'base_frame': 'base_link', 'map_file': ''},
    pose=WEST,
    grid=ROOM,
    radius=0.2,
    states=dict.fromkeys(NODES, 'active'),
    parameters={name: {'use_sim_time': False} for name in NODES},
    actions=[f'/{name}' for name in ACTIONS],
)
OTHER_FRAMES = {'use_sim_time': False, 'global_frame': 'map', 'robot_base_frame': 'chassis'}


@pytest.mark.parametrize(
    ('changes', 'words'),
    [
        ({}, []),
        ({'parameters': {'bt_navigator': OTHER_FRAMES}}, []),
        ({'parameters': {'bt_navigator': OTHER_FRAMES}, 'pose': 'no TF'}, ['no TF', 'is chassis']),
        ({'states': {INTERPRETER: 'active'}}, [f'error: {NAVIGATOR} is not running']),
        ({'states': {}}, ['note: nav_language_interpreter and']),
        ({'states': {**SOUND.states, 'amcl': 'inactive'}}, ['inactive, not active: amcl']),
        ({'states': {**SOUND.states, 'amcl': None}}, ['no answer from amcl']),
        ({'actions': []}, ['start Nav2']),
        ({'actions': ['/r1/navigate_through_poses']}, ['Nav2 is in /r1']),
        ({'actions': SOUND.actions[:3]}, ['nothing serves drive_on_heading']),
        ({'clock': True}, ['set use_sim_time to true for nav_language_interpreter']),
        ({'clock': False}, ['stands still', 'use_sim_time']),
        ({'parameters': {'amcl': {'use_sim_time': True}}}, ['use_sim_time to false for amcl']),
        ({'grid': 'no map'}, ['error: no map']),
        ({'grid': hall(8, 4)}, ['use 0.196']),
        ({'deafness': ['wrong type'], 'silent': ['/speech']}, ['wrong type', 'speech_topics']),
    ],
)
def test_a_system_is_told_what_to_change(changes, words):
    findings = system_findings(replace(SOUND, **changes), None)
    assert all(each in str(finding) for finding, each in zip(findings, words, strict=True))


def test_a_served_map_is_compared_with_the_file():
    assert not list(system_findings(SOUND, World(ROOM)))
    (finding,) = system_findings(SOUND, World(replace(ROOM, origin=(0, 1))))
    assert 'not the one in the file' in finding.text
