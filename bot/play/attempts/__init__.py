"""This package plays manifestations, wards and contests, step by step."""
