"""What will go wrong with a map, its places or a running system, and what to change."""
