"""Time a transcript's goal and a stop's cancel on real Nav2, then send a flood of transcripts.

It needs a sourced Nav2. The robot is held where it is, so every drive lasts until it is stopped.
"""

import argparse
import itertools
import os
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / 'test'))

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from drives.choosing import moves_in
from system.rig.layout import Layout
from system.rig.spinning import LATCHED
from system.rig.stack import OUR_NODES, Stack
from system.rig.waiting import wait_for

from nav_language import Interpreter, load_world
from nav_language.ros.cancelling import OURS

CHATTER = ('Thank you.', '[BLANK_AUDIO]', 'where are you going', 'what a lovely day it is')
COMMAND_WORDS = 15
QUIET_SECONDS = 0.15
UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)


class Trial:
    def __init__(self, stack):
        self.stack, self.user, self._log = stack, stack.user, stack.folder / 'events'
        self._goals = {}
        known = self.user.listeners()
        stack.processes.kill('navigator')
        program = [sys.executable, Path(__file__).with_name('drives') / 'timed_navigator.py']
        arguments = stack.layout.ros_arguments(stack.folder / 'nav_language.yaml')
        stack.processes.start('navigator', [*program, self._log, *arguments])
        wait_for(lambda: self.user.listeners() - known, 'the navigator', 120)
        stack.robot.held = True
        wait_for(self._drives, 'the navigator to find Nav2')

    def _drives(self):
        self.user.say('turn left')
        time.sleep(2)
        self.user.cancel()
        return self.since(0, 'goal')

    def until(self, event, text):
        """The milliseconds from a transcript to the navigator's next event."""
        began = time.monotonic()
        self.user.say(text)
        time.sleep(0.2)  # Looking would take a core from the nodes.
        times = wait_for(lambda: self.since(began, event), f'a {event} for "{text}"')
        return 1e3 * (times[0] - began)

    def since(self, began, event):
        events = (line.split() for line in self._log.read_text().splitlines())
        return [float(when) for name, when in events if name == event and float(when) > began]

    def place(self, case):
        self.user.cancel()
        self.stack.robot.place(case['start'])
        time.sleep(1)  # Sooner after a drive, a turn would wait for the robot to come to rest.

    def watch_goals(self):
        for action in OURS:
            keep = partial(self._goals.__setitem__, action)
            topic = f'{action}/_action/status'
            self.user.node.create_subscription(GoalStatusArray, topic, keep, LATCHED)

    def halts(self, stopped_at):
        """Whether Nav2 soon ends its goals and its commands to the wheels, and is left alone."""

        def halted():
            quiet_from = time.monotonic() - QUIET_SECONDS
            goals = (goal for each in list(self._goals.values()) for goal in each.status_list)
            return (
                quiet_from > stopped_at
                and self.stack.robot.seconds_still > QUIET_SECONDS
                and not any(goal.status in UNDER_WAY for goal in goals)
                and not self.since(quiet_from, 'goal')
            )

        try:
            wait_for(halted, 'a halt', 3)
        except TimeoutError:
            return False
        return True


def time_reflexes(trial, cases):
    times = {}
    paragraph = max((case['utterances'][0] for case in cases), key=len)
    for case, busy in itertools.product(cases, (False, True)):
        trial.place(case)
        text = case['utterances'][0]
        kind = 'command' if len(text.split()) <= COMMAND_WORDS else 'paragraph'
        times.setdefault(f'{kind} to goal', []).append(trial.until('goal', text))
        time.sleep(random.uniform(0.1, 0.3))
        if busy:
            trial.user.request(paragraph, preview=True)
            time.sleep(0.015)
        name = 'stop to cancel' + ', during a paragraph' * busy
        times.setdefault(name, []).append(trial.until('cancel', 'stop'))
    for name, each in sorted(times.items()):
        median, slow = np.percentile(each, [50, 95])
        print(f'{name:36} {len(each):3} times   median {median:6.1f} ms   95 % {slow:6.1f} ms')


def flood(trial, cases, count):
    """Rounds of three directions or remarks and a stop, at random moments."""
    texts, missed, rounds = [*(case['utterances'][0] for case in cases), *CHATTER], 0, count // 4
    late = []
    trial.watch_goals()
    for number in range(rounds + 1):
        if number % max(rounds // 4, 1) == 0 or number == rounds:
            trial.place(cases[0])
            sizes = [f'{name} {trial.stack.processes.megabytes(name):.1f} MB' for name in OUR_NODES]
            print(f'after {4 * number:5} transcripts: {missed} stops missed, {", ".join(sizes)}')
            trial.user.forget()
        if number == rounds:
            break
        for text in (*random.choices(texts, k=3), 'stop'):
            time.sleep(random.uniform(0, 0.15))
            trial.user.say(text)
        stopped_at = time.monotonic()
        trial.user.outcome(trial.user.request('turn left', preview=True), 10)  # Nothing hangs.
        missed += not trial.halts(stopped_at)
        late += [1e3 * (when - stopped_at) for when in trial.since(stopped_at, 'goal')]
    trial.stack.processes.check()
    print(f'{len(trial.since(0, "goal"))} goals were sent')
    print(f'{len(late)} of them crossed a stop, by at most {max(late, default=0):.0f} ms')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('map', type=Path, help='a map.yaml with its landmarks.yaml beside it')
    parser.add_argument('cases', type=Path)
    parser.add_argument('--flood', type=int, metavar='N', help='N transcripts instead of timing')
    options = parser.parse_args()
    random.seed(0)
    interpreter = Interpreter(world := load_world(options.map))
    cases = [
        case
        for case in moves_in(options.cases)
        if len(case['utterances']) == 1
        and interpreter.interpret(case['utterances'][0], world.pose(case['start'])).route
    ]
    layout = Layout(
        options.map.resolve(), cases[0]['start'], f'benchmark_{os.getpid()}', stock_timing=True
    )
    with tempfile.TemporaryDirectory() as folder, Stack(layout, Path(folder)) as stack:
        if options.flood:
            flood(Trial(stack), cases, options.flood)
        else:
            time_reflexes(Trial(stack), cases)
        print(f'load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores')


if __name__ == '__main__':
    main()
