"""This package holds what all commands and buttons share."""
