"""This package draws character sheets, lists of characters and the status card."""
