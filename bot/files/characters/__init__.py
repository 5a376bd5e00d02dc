"""This package reads character sheets of every kind."""
