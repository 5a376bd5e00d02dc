"""This package reads what /roll takes: dice, target numbers, anything on a sheet, and contests."""
