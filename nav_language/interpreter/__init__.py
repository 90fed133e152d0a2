"""From words and a world to a route: the learned reader, the lattice and the shipped weights."""
