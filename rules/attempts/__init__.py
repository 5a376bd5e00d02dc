"""This package holds the rules of attempts, which are manifestations, wards and contests."""
