"""/character."""
