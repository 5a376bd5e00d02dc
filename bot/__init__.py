"""Fluxbot: everything between a slash command and the rules."""
