"""The nodes' entry points. They import ROS late, to say what is missing in one line."""

import importlib
import signal
import sys
import threading
import time

from nav_language.errors import NavLanguageError, require

_WIND_DOWN_SECONDS = 2.0
_SWITCH_SECONDS = 0.0002  # A stop takes Python's lock from a busy thread several times over.


def interpreter() -> int:
    return _run('interpreter_node', 'InterpreterNode')


def navigator() -> int:
    return _run('nav2_node', 'Nav2NavigatorNode')


def embedded_navigator() -> int:
    return _run('embedded_node', 'EmbeddedNavigatorNode')


def _run(module: str, name: str) -> int:
    try:
        _spin(module, name)
    except NavLanguageError as error:
        print(f'nav_language: {error}', file=sys.stderr)
        return 1
    return 0


def _spin(module: str, name: str) -> None:
    rclpy = require('rclpy', 'source a ROS 2 installation')
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    # rclpy's own handlers would close the context before a drive could be cancelled.
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: ending.set())
    sys.setswitchinterval(_SWITCH_SECONDS)
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    node = getattr(importlib.import_module(f'nav_language.ros.{module}'), name)()
    executor.add_node(node)
    try:
        while not ending.is_set():
            try:
                executor.spin_once(timeout_sec=0.2)
            except RuntimeError as error:
                # rclpy raises when a lifecycle manager asks for a transition that has been made.
                if 'transition' not in str(error):
                    raise
                node.get_logger().error('Refused a lifecycle transition; is autostart still true?')
    finally:
        deadline = time.monotonic() + _WIND_DOWN_SECONDS
        while not node.wind_down() and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=0.05)
        node.destroy_node()
        rclpy.try_shutdown()
