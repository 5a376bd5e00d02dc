"""Manifestations, wards and contests."""
