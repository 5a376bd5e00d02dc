"""The journal: every action, for history, undo and export."""
