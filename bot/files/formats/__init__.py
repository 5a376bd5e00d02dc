"""Bytes to plain values, whatever a file is about."""
