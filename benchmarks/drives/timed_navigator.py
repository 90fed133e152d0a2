"""The navigator node, which also appends to a file when it sends Nav2 a goal or a cancel."""

import sys
import time
from pathlib import Path

from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle

from nav_language.ros.main import navigator


def noting(method, event, log):
    def noted(*arguments, **options):
        future = method(*arguments, **options)
        print(event, time.monotonic(), file=log, flush=True)
        return future

    return noted


if __name__ == '__main__':
    with Path(sys.argv[1]).open('a') as log:
        ActionClient.send_goal_async = noting(ActionClient.send_goal_async, 'goal', log)
        ClientGoalHandle.cancel_goal_async = noting(
            ClientGoalHandle.cancel_goal_async, 'cancel', log
        )
        sys.exit(navigator())
