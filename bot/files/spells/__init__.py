"""The codex: a CSV, or the published game's files."""
