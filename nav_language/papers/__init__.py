"""The published systems that this project grew from, behind the interpreter's interface."""
