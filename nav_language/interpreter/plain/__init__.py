"""Plainly worded street directions, followed by exact geometry."""
