"""Words, numbers and units, and names matched to landmarks."""
