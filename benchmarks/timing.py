"""Time an answer through Python, the command line and ROS, all in one run.

usage: python benchmarks/timing.py [MAP CASES.jsonl]...

With no arguments it times the demo flat. ROS is timed where rclpy can be imported; the requests
are previews in a namespace of their own, so nothing moves.
"""

import importlib.util
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from nav_language import Interpreter, demo, load_world
from nav_language.dialogue.cases import answer_case

DEMO_CASES = [
    {'start': [1, 2.6, 0], 'utterances': [text]}
    for text in ('go to the fridge', 'turn left and go one metre', demo.DIRECTIONS) * 10
]
MOST_CASES = 100
COMMAND = [sys.executable, '-m', 'nav_language']


def timed(job, items):
    """The median and the 95th percentile, in milliseconds."""
    times = []
    for item in items:
        began = time.perf_counter()
        job(item)
        times.append(1e3 * (time.perf_counter() - began))
    return np.percentile(times, [50, 95])


def driven(map_file, cases):
    """The cases of one utterance that get a route; questions are quicker, and would flatter."""
    interpreter = Interpreter(load_world(map_file))
    single = [case for case in cases if len(case['utterances']) == 1]
    return [case for case in single if answer_case(interpreter, case)['outcome'] == 'move']


def in_python(map_file, cases):
    interpreter = Interpreter(load_world(map_file))
    interpreter.prepare()
    starts = [(case['utterances'][0], interpreter.world.pose(case['start'])) for case in cases]
    return timed(lambda pair: interpreter.interpret(*pair), starts)


def in_batch(map_file, cases):
    pipes = {'stdin': subprocess.PIPE, 'stdout': subprocess.PIPE, 'text': True}
    with subprocess.Popen([*COMMAND, 'batch', '--map', map_file], **pipes) as process:

        def answer(case):
            print(json.dumps(case), file=process.stdin, flush=True)
            process.stdout.readline()

        answer(cases[0] | {'utterances': []})
        return timed(answer, cases)


def in_cold_follow(map_file, cases):
    def answer(case):
        start = ','.join(str(value) for value in case['start'] if value is not None)
        arguments = ['--map', map_file, '--start', start, '--', case['utterances'][0]]
        subprocess.run([*COMMAND, 'follow', *arguments], check=True, capture_output=True)

    return timed(answer, cases[:5])


def in_ros(map_file, cases):
    """From publishing a request to hearing its status, with the node in another process."""
    import rclpy
    from geometry_msgs.msg import PoseStamped
    from std_msgs.msg import Header, String

    from nav_language.ros.messages import LATCHED, stamped

    world, statuses = load_world(map_file), []
    rclpy.init()
    user = rclpy.create_node('user', namespace='/timing')
    user.create_subscription(String, 'nav_language/status', statuses.append, LATCHED)
    poses = user.create_publisher(PoseStamped, 'pose', LATCHED)
    requests = user.create_publisher(String, 'nav_language/request', 10)
    program = 'from nav_language.ros.main import interpreter; interpreter()'
    arguments = ['-r', '__ns:=/timing', '-p', 'pose_topic:=pose', '-p', f'map_file:={map_file}']
    arguments += ['-p', "fix_topic:=''"]

    def wait(condition):
        while not condition():
            if node.poll() is not None:
                sys.exit('The interpreter node ended.')
            rclpy.spin_once(user, timeout_sec=0.05)

    def placed(case):
        poses.publish(stamped(world.pose(case['start']), Header()))
        time.sleep(0.06)  # The node limits the rate of requests.
        statuses.clear()
        return String(data=json.dumps({'text': case['utterances'][0], 'preview': True}))

    def answer(request):
        requests.publish(request)
        wait(lambda: statuses)
        if json.loads(statuses[-1].data)['state'] == 'failed':
            sys.exit(f'The request failed: {statuses[-1].data}')

    with subprocess.Popen([sys.executable, '-c', program, '--ros-args', *arguments]) as node:
        try:
            wait(lambda: statuses and poses.get_subscription_count())
            return timed(answer, map(placed, cases))
        finally:
            node.terminate()
            rclpy.shutdown()


def main(arguments):
    jobs = [
        (map_file, [json.loads(line) for line in Path(cases).read_text('utf-8').splitlines()])
        for map_file, cases in zip(arguments[::2], arguments[1::2], strict=True)
    ]
    ways = {'Python': in_python, 'batch': in_batch, 'ROS': in_ros, 'cold follow': in_cold_follow}
    if not importlib.util.find_spec('rclpy'):
        del ways['ROS']
    for map_file, cases in jobs or [(str(demo.MAP), DEMO_CASES)]:
        single = driven(map_file, cases[:MOST_CASES])
        print(f'{map_file}: {len(single)} routes')
        results = {name: way(map_file, single) for name, way in ways.items()}
        for name, (median, slow) in results.items():
            ratio = median / results['Python'][0]
            print(
                f'  {name:12} median {median:7.1f} ms   95 % {slow:7.1f} ms   {ratio:6.1f} x Python'
            )


if __name__ == '__main__':
    main(sys.argv[1:])
