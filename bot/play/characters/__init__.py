"""Characters: making them, setting their figures and importing their sheets."""
