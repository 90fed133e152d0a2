import re
from pathlib import Path

import pytest

from nav_language import demo

DOCS = Path(__file__).parents[1] / 'docs'
INDOORS = (DOCS / 'directions.md').read_text('utf-8').split('## Indoors')[1].split('\n\n')[1]


def blocks(page, language):
    return re.findall(rf'```{language}\n(.*?)```', (DOCS / page).read_text('utf-8'), re.DOTALL)


@pytest.mark.parametrize('text', re.findall('`(.*?)`', INDOORS))
def test_example_directions_are_followed(interpreter, text):
    assert interpreter.interpret(text, demo.START).outcome == 'move'


@pytest.mark.parametrize(
    ('page', 'shown'), [('usage.md', 'Past the sofa'), ('training.md', 'seed')]
)
def test_python_examples_run(page, shown, capsys):
    exec(blocks(page, 'python')[0], {})
    assert shown in capsys.readouterr().out
