"""This package holds the /campaign commands."""
