"""Real Nav2, our two nodes and a kinematic robot, driven through their public interfaces."""
