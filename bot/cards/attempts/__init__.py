"""This package draws an attempt's cards, for the table and for a GM."""
