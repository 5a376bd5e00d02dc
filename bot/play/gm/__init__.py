"""This package handles what a GM sets, and what awaits them."""
