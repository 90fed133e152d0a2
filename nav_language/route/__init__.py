"""A route as waypoints, actions and a path, and the geometry that finds one on a floor."""

from nav_language.route.actions import Action, actions_of
from nav_language.route.route import Leg, Route, Side, Waypoint

__all__ = ['Action', 'Leg', 'Route', 'Side', 'Waypoint', 'actions_of']
