"""Sheets, lists and status."""
