"""The journal records every action, for history, undo and export."""
