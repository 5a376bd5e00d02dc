"""One person's data: handing it over, and erasing it."""
