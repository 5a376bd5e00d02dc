"""History, undo and the recap."""
