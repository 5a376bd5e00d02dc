"""This package makes characters, sets their figures and imports their sheets."""
