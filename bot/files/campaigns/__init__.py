"""This package reads a whole campaign from JSON.

The file is gzipped when it would be too large to attach, and comes in numbered parts when even that is too large.
"""
