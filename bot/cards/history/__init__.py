"""This package draws the history, undo and the recap."""
