"""Following a long, rambling description of a route across a sketch map."""
