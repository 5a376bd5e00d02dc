"""This package holds what every action uses."""
