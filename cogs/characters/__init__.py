"""This package holds the /character commands."""
