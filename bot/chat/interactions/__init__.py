"""This package answers commands, buttons and forms."""
