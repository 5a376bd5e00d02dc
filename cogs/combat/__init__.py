"""/combat and /attack."""
