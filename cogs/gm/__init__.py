"""This package holds the /gm commands."""
