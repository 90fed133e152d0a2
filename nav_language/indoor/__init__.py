"""Directions on a floor: words to steps, steps to places, places to a route."""
