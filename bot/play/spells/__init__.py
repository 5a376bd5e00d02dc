"""Casting, and a campaign's codex."""
