"""Vogel and Jurafsky (2010): utterances to waypoints beside landmarks, learned from reward."""
