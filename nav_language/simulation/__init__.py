"""A floor as a Gazebo world, and the launching of Nav2 on a simulated robot."""
