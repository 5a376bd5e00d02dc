"""This package holds what a GM sets: the house rules, the tables and the clock."""
