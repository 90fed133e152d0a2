"""Drive the move cases of a cases.jsonl on real Nav2, and score the driven tracks.

It needs a sourced Nav2, and starts its own stack and robot in a namespace of their own. Answers
are appended to the output as `batch` writes them; cases that are already there are not repeated.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / 'test'))

from drives.choosing import moves_in, read_lines, sample
from drives.gazebo import Gazebo
from drives.plain import PlainDriver
from drives.scoring import Scorer
from drives.summary import print_summary
from drives.trial import drive_case
from system.rig.layout import Layout
from system.rig.nav2_parameters import stock_file
from system.rig.stack import Stack

from nav_language import load_world


def parser():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add('map', type=Path, help='a map.yaml with its landmarks.yaml beside it')
    add('cases', type=Path)
    add('--scorer', type=Path, required=True, help='the path of score_cases.py')
    add('--output', type=Path, required=True)
    add('--ids', nargs='+', help='only these cases')
    add('--sample', type=int, metavar='N', help='N random cases, from each kind in turn')
    add('--seed', type=int, default=0)
    add('--every', type=int, default=1, metavar='N', help='only every Nth case')
    add('--limit', type=int, metavar='N', help='only the first N cases')
    add('--driver', choices=('ours', 'plain'), default='ours', help='plain: one goal, sent to Nav2')
    add('--mode', choices=('waypoints', 'actions'), default='waypoints')
    add('--obstacle', action='store_true', help='put an unmapped box on each planned path')
    add('--attach', action='store_true', help='drive a gazebo.launch.py that runs on the same map')
    add('--stock-timing', action='store_true', help="keep the behaviour tree's tick and timeout")
    add('--logs', type=Path, help="a folder in which to keep the stack's parameters and logs")
    return parser


def chosen(options):
    cases = moves_in(options.cases)
    if options.ids:
        if unknown := set(options.ids) - {case['id'] for case in cases}:
            sys.exit(f'{options.cases} has no move case {", ".join(sorted(unknown))}')
        cases = [case for case in cases if case['id'] in options.ids]
    if options.sample:
        cases = sample(cases, options.sample, options.seed)
    return cases[:: options.every][: options.limit]


def answered(output, cases):
    names = {case['id'] for case in cases}
    return [each for each in read_lines(output) if each['id'] in names]


def venue_for(options, start, folder):
    if options.attach:
        return Gazebo()
    if stock_file() is None:
        sys.exit("Install nav2_bringup, or name Nav2's parameter file in NAV2_PARAMS.")
    namespace = f'benchmark_{os.getpid()}'
    layout = Layout(
        options.map.resolve(),
        start,
        namespace,
        stock_timing=options.stock_timing,
        parameters={'mode': options.mode},
    )
    return Stack(layout, folder.resolve())


def drive(options, cases, folder):
    world, scorer = load_world(options.map), Scorer(options.scorer, options.map)
    with venue_for(options, (*cases[0]['start'][:2], 0.0), folder) as venue:
        plain = PlainDriver(venue.user.node) if options.driver == 'plain' else None
        for case in cases:
            answer = drive_case(venue, world, case, plain=plain, obstacle=options.obstacle)
            answer |= scorer.faults(case, answer)
            with options.output.open('ab', buffering=0) as output:  # Runs may share the file.
                output.write(json.dumps(answer).encode() + b'\n')
            print(case['id'], answer['state'], answer['driven_fault'] or 'right', file=sys.stderr)


def main():
    options = parser().parse_args()
    if options.attach and options.mode != 'waypoints':
        sys.exit('With --attach, give the mode to the launch file.')
    cases = chosen(options)
    options.output.touch()
    done = {each['id'] for each in answered(options.output, cases)}
    if remaining := [case for case in cases if case['id'] not in done]:
        with tempfile.TemporaryDirectory() as folder:
            drive(options, remaining, options.logs or Path(folder))
    print_summary(answered(options.output, cases))


if __name__ == '__main__':
    main()
