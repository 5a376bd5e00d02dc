"""Manifestations, wards and contests, step by step."""
