"""CPU time and peak memory on an office floor of the usual size, and of ten times that.

usage: python benchmarks/growth.py
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / 'test'))

from buildings import LARGE_DIRECTIONS, START, offices

from nav_language import Interpreter
from nav_language.checking.floor import check_floor
from nav_language.indoor.model import shipped_indoor_model

SIZES = ((8, 2), (27, 6))


def seconds(job, *arguments):
    before = time.process_time()
    job(*arguments)
    return time.process_time() - before


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def measure(size):
    shipped_indoor_model()
    at_rest, world, began = megabytes(), offices(*size), time.process_time()
    interpreter = Interpreter(world)
    interpreter.prepare()
    return {
        'million cells': world.ground.cells.size / 1e6,
        'places': len(world.landmarks),
        'preparing, s': time.process_time() - began,
        **{f'{text}, s': seconds(interpreter.interpret, text, START) for text in LARGE_DIRECTIONS},
        'MB for the map': megabytes() - at_rest,
        'check, s': seconds(check_floor, world, world.ground),
    }


def apart(size):
    with ProcessPoolExecutor(1) as process:
        return process.submit(measure, size).result()


if __name__ == '__main__':
    usual, large = map(apart, SIZES)
    for name in usual:
        print(f'{name:68}{usual[name]:8.2f}{large[name]:8.2f}')
