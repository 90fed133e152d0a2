import io
import json
import math
import subprocess
import sys

import pytest
from PIL import Image

from nav_language import demo, follow
from nav_language.cli.main import main
from nav_language.files import MAX_LINE_CHARACTERS

MAP = ['--map', str(demo.MAP)]
CASE = {'id': 'a', 'start': [1, 2.6, 0], 'utterances': ['go forward one metre']}


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    def run(*arguments, typed=''):
        monkeypatch.chdir(tmp_path)
        content = io.BytesIO(typed if isinstance(typed, bytes) else typed.encode())
        monkeypatch.setattr(sys, 'stdin', io.TextIOWrapper(io.BufferedReader(content)))
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return run


def test_the_demo_drives_draws_and_takes_more(run, tmp_path):
    status, out, _ = run('demo', typed='go to the piano\ngo to the bed\n')
    assert status == 0
    assert out.count('The robot arrived') == 2
    assert 'Past the sofa on its left' in out
    assert '"piano"' in out
    assert Image.open(tmp_path / 'route.png').width > 500


def test_follow_gives_json_and_a_picture(run, tmp_path):
    arguments = ('--start', '1,2.6,0', '--json', '--picture', 'a.svg')
    status, out, _ = run('follow', 'turn left and go one metre', *MAP, *arguments)
    answer = json.loads(out)
    assert (status, answer['outcome'], answer['path']) == (0, 'move', [[1, 2.6], [1, 3.6]])
    assert [(a['action'], a['amount']) for a in answer['actions']] == [
        ('TURN', 1.5708),
        ('WALK', 1),
        ('END', 0),
    ]
    assert '<svg' in (tmp_path / 'a.svg').read_text()


def test_follow_speaks_in_degrees_outdoors(run, town_file, tmp_path):
    arguments = ('--map', town_file, '--start', '52,5,0', '--json', '--picture', 'a.png')
    answer = json.loads(run('follow', 'go forward 100 metres', *arguments)[1])
    assert answer['path'][-1] == pytest.approx([52.0009, 5], abs=2e-5)
    assert (tmp_path / 'a.png').exists()


def test_a_bad_line_does_not_lose_the_others(run):
    lines = [
        '\ufeff' + json.dumps(CASE),
        '{',
        '',
        json.dumps(CASE | {'start': 3}),
        json.dumps(CASE),
    ]
    status, out, err = run('batch', *MAP, typed='\r\n'.join(lines))
    answers = [json.loads(line) for line in out.splitlines()]
    assert [answer['outcome'] for answer in answers] == ['move', 'error', 'error', 'move']
    assert list(answers[0]) == ['id', 'outcome', 'path', 'yaw', 'confidence', 'question']
    assert status == 1
    assert 'line 2' in err
    assert 'line 4: start' in err


@pytest.mark.parametrize(
    ('encoding', 'line_end'), [('utf-8', '\r'), ('utf-16', '\r\n'), ('utf-16-be', '\n')]
)
def test_cases_may_be_saved_in_any_way(run, encoding, line_end):
    line = json.dumps(CASE | {'id': 'café\u2028', 'start': ['1', '2.6', '0']}, ensure_ascii=False)
    status, out, _ = run('batch', *MAP, typed=f'{line}{line_end} {line_end}{line}'.encode(encoding))
    answers = [json.loads(each) for each in out.splitlines()]
    assert status == 0
    assert [(each['id'], each['path'][-1]) for each in answers] == [('café\u2028', [2, 2.6])] * 2


def test_each_bad_line_is_named_with_its_cause(run, monkeypatch):
    def broken_on_a_word(interpreter, utterances, *rest, **options):
        return {}['fault'] if 'boom' in utterances else follow(interpreter, utterances, *rest)

    monkeypatch.setattr('nav_language.dialogue.cases.follow', broken_on_a_word)
    causes = {
        '{"id": "café"}'.encode('cp1252'): 'column 12: it is not Unicode text',
        b'{"id": 1,}': 'it is not one JSON value',
        b'[' * 100_000: 'nested too deeply',
        b'x' * (2 * MAX_LINE_CHARACTERS + 9): 'longer than the limit',
        json.dumps([CASE]).encode(): 'must be a JSON object',
        json.dumps(CASE | {'id': math.nan}).encode(): 'id must be a text or a number',
        json.dumps(CASE | {'utterances': [''] * 101}).encode(): 'at most 100 utterances',
        json.dumps(CASE | {'utterances': ['boom']}).encode(): "KeyError('fault')",
    }
    status, out, err = run('batch', *MAP, typed=b'\n'.join([*causes, json.dumps(CASE).encode()]))
    outcomes = [json.loads(line)['outcome'] for line in out.splitlines()]
    assert (status, outcomes) == (1, ['error'] * len(causes) + ['move'])
    for number, (line, cause) in enumerate(zip(err.splitlines(), causes.values(), strict=True), 1):
        assert f'line {number}: ' in line
        assert cause in line


def test_batch_answers_each_line_as_it_arrives_without_torch_or_ros():
    program = (
        'import sys; sys.modules.update(torch=None, rclpy=None, tqdm=None); '
        'from nav_language.cli.main import main; sys.exit(main())'
    )
    pipes = {'stdin': subprocess.PIPE, 'stdout': subprocess.PIPE, 'text': True}
    with subprocess.Popen([sys.executable, '-c', program, 'batch', *MAP], **pipes) as process:
        print(json.dumps(CASE), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())['path'] == [[1, 2.6], [2, 2.6]]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ('arguments', 'cause'),
    [
        (['--map', 'nowhere.yaml'], 'nowhere.yaml: No such file'),
        (['--map', 'nowhere.osm.pbf'], 'nowhere.osm.pbf: No such file'),
        (['--map', demo.MAP.with_name('map.png')], 'expected a map.yaml'),
        (['--landmarks', demo.MAP], 'expected a list under "landmarks:"'),
        (['--model', demo.MAP], 'map.yaml: File is not a zip file'),
        (['--start', '-1,north'], 'must be a finite number'),
        (['--radius', '0'], 'radius'),
        (['--picture', 'a.doc'], 'a.doc'),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause, tmp_path):
    status, out, err = run('follow', 'turn left', *MAP, '--start', '1,2.6,0', *arguments)
    assert (status, out, len(err.splitlines())) == (1, '', 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


def test_training_without_torch_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, 'torch', None)
    status, _, err = run('train', '--without', 'run', 'map2seq')
    assert status == 1
    assert '[train]' in err
