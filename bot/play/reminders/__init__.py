"""Who is awaited, since when, and reminding them once."""
