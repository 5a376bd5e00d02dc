"""This package reads and runs what spells, items, gear and conditions do."""
