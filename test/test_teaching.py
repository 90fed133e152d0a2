"""Naming places by voice and by clicks."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import hall

from nav_language import Conversation, Interpreter, Pose, World, demo
from nav_language.dialogue.lessons import lesson_in
from nav_language.dialogue.teacher import Teacher
from nav_language.places.names import called
from nav_language.places.place_file import PlaceFile
from nav_language.places.shapes import room_around
from nav_language.world import read_landmarks
from nav_language.world.landmark import belonging_on
from nav_language.world.map_mark import MapMark

KITCHEN, BEDROOM = Pose(10.4, 3.3, 0), Pose(3.2, 6.2, 0)


class Pupil:
    """A conversation that is given its new places, as the node gives them."""

    def __init__(self, path, grid, **options):
        self.file, self.grid, self.now = PlaceFile(map_file=path / 'map.yaml'), grid, 0
        self.teacher = Teacher(self.file, lambda: self.now)
        self.conversation = Conversation(self._interpreter(), teacher=self.teacher, **options)

    def hear(self, text, pose=KITCHEN):
        stamp, answer = self.file.stamp(), self.conversation.hear(text, pose)
        if self.file.stamp() != stamp:
            self.conversation.interpreter = self._interpreter()
        return answer

    @property
    def places(self):
        return {each.name: each for each in self.file.landmarks}

    def _interpreter(self):
        self.file.reload()
        return Interpreter(World(self.grid, belonging_on(self.grid, self.file.landmarks)))


@pytest.fixture
def pupil(tmp_path, flat):
    return Pupil(tmp_path, flat.ground)


@pytest.mark.parametrize(
    ('text', 'name', 'kind'),
    [
        ('Okay, so this is our laundry room.', 'laundry room', 'room'),
        ("This here is Zoë's room", "Zoë's room", 'room'),
        ('this is ward B', 'ward B', 'room'),
        ('this is the walk-in closet, okay?', 'walk-in closet', 'room'),
        ('name this room Apollo', 'Apollo', 'room'),
        ('Remember this spot as home base', 'home base', 'area'),
        ('could you save this as my desk?', 'desk', 'object'),
        ("you're facing the chest of drawers", 'chest of drawers', 'object'),
        ('this is the back door', 'back door', 'door'),
        ('This place is called the Hive', 'Hive', None),
    ],
)
def test_a_name_is_heard_as_it_was_spelt(text, name, kind):
    lesson = lesson_in(text)
    assert (lesson.act, lesson.name, lesson.kind, lesson.sure) == ('name', name, kind, True)


@pytest.mark.parametrize(
    'text',
    [
        *('this is ridiculous', 'this is taking forever', 'this is the wrong way', 'call it a day'),
        *("that's the spirit", 'this is rubbish', 'this is my sister', 'this is a bedroom'),
        *('this is not the kitchen', 'this is the kitchen?', 'this room is freezing'),
        *('this is the hard one', 'call the lift', 'remove the chair', 'mark this as done'),
        *('forget the kitchen, go to the bedroom', 'this is the kitchen turn left'),
        *('this is the parcel for the office', "that's the kitchen on your left"),
    ],
)
def test_remarks_and_directions_are_no_lessons(text):
    assert lesson_in(text) is None


def test_recorded_commands_and_descriptions_teach_nothing(shared):
    lines = (shared / 'data/indoor/house/not_directions.jsonl').read_text().splitlines()
    assert not [
        text for line in lines for text in json.loads(line)['utterances'] if lesson_in(text)
    ]


@given(st.sampled_from(['', 'this is the ', 'name this spot ', 'forget ']), st.text(max_size=20))
def test_any_words_are_saved_as_text_or_left_alone(tmp_path_factory, flat, opening, rest):
    file = PlaceFile(map_file=tmp_path_factory.mktemp('any') / 'map.yaml')
    text = opening + rest
    note = Teacher(file, float).hear(text, text, KITCHEN, World(flat.ground), routed=False)
    file.reload()
    saved = bool(note) and note.state == 'noted'
    assert len(file.landmarks) == saved
    assert not saved or called(lesson_in(text).name, file.landmarks)


def test_a_spot_names_its_room_and_a_second_name_only_a_part_of_it(pupil):
    assert pupil.hear('this is the pantry').reply == 'I have saved this room as the pantry.'
    corners = pupil.places['pantry'].points
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([7.6, 0, 12, 5], abs=0.2)
    assert pupil.hear('this is the scullery').reply == 'I have saved this spot as the scullery.'
    assert pupil.hear('go to the pantry', demo.START).route.end.x > 7.6


def test_a_room_with_a_wide_opening_does_not_reach_out_to_the_sofa():
    walls = [(6.8, 6, 6.9, 9), (6.8, 0, 6.9, 2.7), (1, 4, 5.4, 4.1)]
    sofa = [(8.5, 2.4, 9.4, 4.7), (8.5, 2.4, 11.2, 3.3)]
    corners = room_around(hall(18, 9, walls + sofa), (), np.array([4.0, 6.0]))
    assert corners[:, 0].max() < 7.2


def test_no_room_is_made_of_a_hall_without_end():
    assert room_around(hall(30, 20), (), np.array([5.0, 5.0])) is None


def test_things_are_found_where_they_are_pointed_out(pupil):
    pupil.hear("that's the fridge in front of you")
    pupil.hear("that's the sofa on your left", Pose(4, 1, 0))
    fridge, sofa = pupil.places.values()
    assert [*fridge.centre, abs(fridge.front)] == pytest.approx([11.2, 3.3, math.pi], abs=0.1)
    assert [*sofa.centre, *np.ptp(sofa.points, axis=0)] == pytest.approx([4, 2.35, 2, 0.9], abs=0.1)
    assert 'nothing there' in pupil.hear('this is the piano ahead', Pose(1, 1, 0)).reply


@pytest.mark.parametrize(
    ('said', 'then'),
    [
        ('this is the pantry', {'pantry': (('larder',), True)}),
        ('forget the pantry', {}),
        ('forget the larder', {'pantry': ((), False)}),
        ('rename the pantry to the cellar', {'cellar': (('larder',), False)}),
    ],
)
def test_a_known_name_changes_only_after_a_prompt_yes(pupil, said, then):
    pupil.hear('this is the pantry')
    pupil.hear('call it the larder too')
    before = pupil.file.path.read_bytes()
    for between, seconds in (('no', 0), ('stop', 0), ('nice weather', 0), ('', 31)):
        assert pupil.hear(said, BEDROOM).state == 'asking'
        pupil.hear(between)
        pupil.now += seconds
        pupil.hear('yes')
        assert pupil.file.path.read_bytes() == before
    pupil.hear(pupil.hear(said, BEDROOM).reply)  # Its own echo.
    assert pupil.hear('yes please').outcome == 'stay'
    now = {name: (each.aliases, each.centre[0] < 5) for name, each in pupil.places.items()}
    assert now == then


def test_a_doubtful_name_is_asked_about_and_a_taken_one_is_refused(pupil):
    assert pupil.hear('this is the wigwam').reply == 'Shall I save this spot as the wigwam?'
    assert not pupil.places
    pupil.hear('okay')
    pupil.hear('this is the bedroom', BEDROOM)
    assert pupil.hear('call it the wigwam too').state == 'failed'
    assert pupil.hear('this is the bedroom', BEDROOM).reply == 'I already know the bedroom here.'
    assert [each.aliases for each in pupil.places.values()] == [(), ()]


def test_teaching_neither_starts_nor_ends_a_drive(tmp_path, flat):
    (tmp_path / 'landmarks.yaml').write_bytes(demo.MAP.with_name('landmarks.yaml').read_bytes())
    pupil = Pupil(tmp_path, flat.ground)
    said = ('go to the chair', 'this is the kitchen', 'yes', 'yes')
    assert [pupil.hear(text, BEDROOM).outcome for text in said] == ['ask', 'stay', 'stay', 'stay']
    pupil.hear('go to the desk and then the sink', demo.START)
    assert pupil.hear('this is the study', demo.START).outcome == 'stay'
    assert pupil.hear('no', demo.START).outcome == 'stay'
    assert pupil.hear('forget the desk', demo.START).route.description == 'To the sink'
    assert 'desk' in pupil.places


def test_a_lesson_needs_the_wake_word_and_a_preview_saves_nothing(tmp_path, flat):
    pupil = Pupil(tmp_path, flat.ground, wake_word='Rosie')
    pupil.hear('this is the pantry')
    assert 'saved' in pupil.conversation.preview('this is the pantry', KITCHEN).reply
    assert not pupil.file.path.exists()
    for text in ('Rosie, this is the Café', 'Rosie, this is the wigwam', 'yes'):
        pupil.hear(text)
    assert list(pupil.places) == ['Café', 'wigwam']


def test_recent_clicks_count_instead_of_the_robots_pose(pupil):
    for name, clicks, seconds in (
        ('rug', [(1, 1), (2, 2), (2, 1), (1, 2)], 5),
        ('bedroom', [(3, 6)], 5),
        ('pantry', [(3, 6)], 100),
    ):
        for click in clicks:
            pupil.teacher.click(np.array(click, float))
        pupil.now += seconds
        pupil.hear(f'this is the {name}')
    centres = np.array([each.centre for each in pupil.places.values()])
    assert centres == pytest.approx(np.array([(1.5, 1.5), (2.35, 6.55), (9.8, 2.5)]), abs=0.15)
    assert not pupil.places['rug'].distance_to(np.array([1.5, 1.1]))


def test_a_place_of_another_map_is_named_and_not_driven_to(pupil, tmp_path, caplog):
    pupil.hear('this is the pantry')
    elsewhere = Pupil(tmp_path, hall(14, 9, [(6, 0, 6.1, 7)]))
    answer = elsewhere.hear('go to the pantry', demo.START)
    assert answer.outcome == 'ask'
    assert answer.reply.startswith('I learned the pantry on a different map.')
    elsewhere.hear('this is the pantry', demo.START)
    assert len(elsewhere.file.landmarks) == 2
    (pantry,) = read_landmarks(pupil.file.path, pupil.grid)
    assert pantry.centre[0] > 7.6
    assert 'different map: pantry' in caplog.text


@given(st.integers(0, 60), st.floats(0.5, 5), st.floats(0, math.tau))
def test_a_map_is_known_when_it_has_grown_but_not_when_it_has_moved(flat, cells, metres, yaw):
    grid, mark = flat.ground, MapMark.of(flat.ground)
    x, y = np.array(grid.origin) - cells * grid.resolution
    grown = np.pad(np.where(grid.cells < 0, 0, grid.cells), cells).astype(np.int8)
    assert mark.fits(replace(grid, cells=grown, origin=(x, y)))
    x, y = Pose(*grid.origin, yaw).advanced(metres).point
    assert not mark.fits(replace(grid, origin=(x, y)))
