"""Turning a user's own download of a corpus into the files that training reads."""
