"""Sum up the files that driving.py writes.

usage: python benchmarks/drives/summary.py ANSWERS.jsonl...
"""

import fileinput
import json
import math

_LENGTH_SHARE = 0.15
_LENGTH_SLACK = 0.1  # A turn on the spot has no length to take a share of.
_ARRIVED_METRES = 0.6


def print_summary(answers):
    planned = [each for each in answers if not each['planned_fault']]
    right = [each for each in planned if not each['driven_fault']]
    faithful = [each for each in right if _of_planned_length(each)]
    for each in answers:
        if each not in faithful or each['state'] != 'arrived' or each['collisions']:
            print(_described(each))
    figures = {
        'cases': len(answers),
        'planned_rightly': len(planned),
        'driven_rightly': len(right),
        'and_within_15_percent': len(faithful),
        'share': round(100 * len(faithful) / len(planned), 1) if planned else None,
        'false_arrivals': sum(map(_falsely_arrived, answers)),
        'not_arrived': sum(each['state'] != 'arrived' for each in planned),
        'with_obstacle': sum(bool(each['obstacle']) for each in answers),
        'with_collisions': sum(bool(each['collisions']) for each in answers),
        'halts': sum(len(each['halts']) for each in answers),
        'metres': round(sum(each['driven_length'] for each in answers)),
        'seconds': round(sum(each['seconds'] for each in answers)),
    }
    print(json.dumps(figures))


def _of_planned_length(answer):
    allowed = max(_LENGTH_SHARE * answer['planned_length'], _LENGTH_SLACK)
    return abs(answer['driven_length'] - answer['planned_length']) <= allowed


def _falsely_arrived(answer):
    """It ended away from its plan's end, or missed a goal or via region that the plan met."""
    away = math.dist(answer['path'][-1], answer['planned_path'][-1]) > _ARRIVED_METRES
    missed = not answer['planned_fault'] and (answer['driven_fault'] or '').startswith('misses')
    return answer['state'] == 'arrived' and (away or missed)


def _described(answer):
    planned, driven = answer['planned_fault'], answer['driven_fault']
    parts = [
        f'plan {planned}' if planned else f'track {driven or "right"}',
        f'{answer["driven_length"]} of {answer["planned_length"]} m',
        ': '.join(filter(None, [answer['state'], answer['cause']])),
        _falsely_arrived(answer) and 'FALSE ARRIVAL',
        answer['collisions'] and f'{answer["collisions"]} collisions',
    ]
    return f'{answer["id"]}: {"; ".join(filter(None, parts))}'


if __name__ == '__main__':
    with fileinput.input() as lines:
        print_summary([json.loads(line) for line in lines])
