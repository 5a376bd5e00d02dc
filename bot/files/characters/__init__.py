"""Character sheets of every kind."""
