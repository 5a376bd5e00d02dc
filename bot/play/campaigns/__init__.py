"""A server's campaigns."""
