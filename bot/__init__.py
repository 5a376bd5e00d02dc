"""This package holds everything in Fluxbot between a slash command and the rules."""
