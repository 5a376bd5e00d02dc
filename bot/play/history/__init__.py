"""This package reads the journal for the history and the recap, and takes actions back."""
