"""This package sets up a fight's map, and works its doors."""
