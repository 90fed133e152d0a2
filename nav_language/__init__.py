"""Spoken route directions for mobile robots."""

from nav_language.answer import Answer
from nav_language.dialogue import Conversation, follow
from nav_language.errors import FileError, NavLanguageError
from nav_language.interpreter.interpreter import Interpreter
from nav_language.interpreter.model import Model
from nav_language.papers.systems import load_model
from nav_language.route import Action, Route, Waypoint, actions_of
from nav_language.world import Landmark, Pose, World, load_world

__version__ = '0.4.0'
__all__ = [
    'Action',
    'Answer',
    'Conversation',
    'FileError',
    'Interpreter',
    'Landmark',
    'Model',
    'NavLanguageError',
    'Pose',
    'Route',
    'Waypoint',
    'World',
    'actions_of',
    'follow',
    'load_model',
    'load_world',
]
