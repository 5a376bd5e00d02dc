"""This package casts spells and looks after a campaign's codex."""
