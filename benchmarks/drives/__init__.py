"""The parts of driving.py."""
