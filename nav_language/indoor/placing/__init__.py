"""Placing directions whose steps leave open where they end: "the second door", "to the end"."""
