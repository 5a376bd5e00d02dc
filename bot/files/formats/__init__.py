"""This package turns bytes into plain values, whatever a file is about."""
