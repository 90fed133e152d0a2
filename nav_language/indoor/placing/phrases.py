"""A step that the search placed, as the robot reads it back."""

from nav_language.indoor.tasks import Task
from nav_language.indoor.words import LEFT, RIGHT
from nav_language.route import wording
from nav_language.world import Landmark

_HANDS = {LEFT: 'left', RIGHT: 'right'}
_OPENINGS = {
    'go': 'to',
    'walk': 'on to',
    'pass': 'past',
    'through': 'through',
    'between': 'through',
    'leave': 'out of',
    'face': 'towards',
    'away': 'away from',
}


def phrase_of(task: Task, landmark: Landmark | None) -> str:
    step = task.step
    place = ' '.join((*step.words('count'), *step.words('nth'), *step.words('place')))
    place = wording.the(landmark) if landmark else f'the {place}' if step.has('place') else ''
    if place and task.choice.unknown:
        place += ' that is not on my map'
    if step.part in ('end', 'middle'):
        place = f'the {step.part} of {place}' if place else f'the {step.part}'
    if place and step.side:
        place += f' on my {_HANDS[step.side]}'
    if step.act == 'turn':
        way = _HANDS.get(step.way, 'around')
        if step.has('nth') and not step.has('place'):
            return f'the {" ".join(step.words("nth"))} {way}'
        where = 'after' if step.has('past') else 'before' if step.has('short') else 'at'
        return f'{way} {where} {place}' if place else way
    if step.act not in _OPENINGS:
        return ''
    if not place:
        return 'out' if step.act == 'leave' else ' '.join(('on', *step.words('amount')))
    return f'{"on to" if step.part == "end" else _OPENINGS[step.act]} {place}'
