"""Whole sheets: their figures set by hand, and what an import makes of them."""
