"""This package keeps counters, and moves them and items between characters by award and by gift."""
