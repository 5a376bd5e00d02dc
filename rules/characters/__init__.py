"""This package defines characters, their attributes and their gear."""
