"""This package writes and uses items and Powers."""
