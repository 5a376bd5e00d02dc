"""This package reads a codex from a table or from the published game's files."""
