"""The interpreter node: transcripts, a map and a pose in; routes, replies and commands out."""

from typing import Any

from nav_language.ros.dispatcher import Dispatcher
from nav_language.ros.managed import ManagedNode
from nav_language.ros.settings import InterpreterSettings


class InterpreterNode(ManagedNode):
    def __init__(self, **options: Any) -> None:
        super().__init__('nav_language_interpreter', InterpreterSettings, **options)

    def build(self, settings: InterpreterSettings) -> Dispatcher:
        return Dispatcher(self, settings)
