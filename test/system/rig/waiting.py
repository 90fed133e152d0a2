"""Waiting with a deadline, while other threads spin the nodes."""

import time


def wait_for(condition, what, seconds=60.0):
    """The condition's first true value; `what` names it, or is called to, if none comes."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f'waited {seconds:.0f} s for {what() if callable(what) else what}')
        time.sleep(0.05)
    return value


def result_of(future, what, seconds=60.0):
    wait_for(future.done, what, seconds)
    return future.result()
