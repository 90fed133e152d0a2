"""Steps from marked text, so that what follows the reader is tested without it."""

from nav_language.indoor.script import Script
from nav_language.indoor.steps import Step
from nav_language.language.words import spoken_words
from nav_language.training.indoor.markup import parse_marked


def said(line):
    steps, lead = {}, ()
    for piece in parse_marked(line):
        words = tuple(spoken_words(piece.text))
        if not piece.role:
            lead += words
            continue
        step = steps.get(piece.step) or Step(piece.act, (), piece.timing, lead=lead)
        text = f'{step.said} {" ".join((*lead, *words))}'.strip()
        spans = (*step.spans, (piece.role, words))
        steps[piece.step], lead = Step(step.act, spans, step.timing, text, step.lead), ()
    return list(steps.values())


def script(*lines):
    steps = ()
    for line in lines:
        steps = Script(steps).extended(said(line))
    return steps
