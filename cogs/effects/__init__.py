"""This package declares /use, and the GM's commands that take a line of effects."""
