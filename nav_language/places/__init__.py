"""Naming the places of a floor: where they lie, the file that keeps them, and imports."""
