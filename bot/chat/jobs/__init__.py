"""This package runs work that takes long, or that comes round again."""
