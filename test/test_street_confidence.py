import json

import numpy as np

from nav_language import Interpreter, Pose, load_world


def test_a_question_quotes_the_step_in_doubt(town):
    text = 'Go to the second light and turn left. Then walk on for a while and stop halfway.'
    answer = Interpreter(town, min_confidence=1).interpret(text, Pose(50, 100, 0))
    assert answer.reply.startswith('I am not sure about "')
    assert answer.reply.split('"')[1] in 'then walk on for a while and stop halfway'


def test_the_confidence_is_about_the_share_that_is_right(shared):
    folder = shared / 'data' / 'map2seq'
    interpreter = Interpreter(world := load_world(folder / 'manhattan.osm.pbf'))
    rows = []
    for line in (folder / 'test_seen.jsonl').read_text('utf-8').splitlines()[::5]:
        case = json.loads(line)
        start, goal = world.pose(case['start']), world.pose(case['expect']['goal']['circle'][:2])
        if route := interpreter.interpret(case['utterances'][0], start, always_move=True).route:
            rows.append((route.confidence, route.end.distance_to(goal) <= 25))
    confidences, right = np.transpose(rows)
    assert abs(confidences.mean() - right.mean()) < 0.07
    assert right[confidences > 0.9].mean() > 0.92 > 0.7 > right[confidences < 0.7].mean()
