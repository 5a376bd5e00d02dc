"""This package hands one person's data over to them, and erases it."""
