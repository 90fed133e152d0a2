"""Training the indoor reader."""
