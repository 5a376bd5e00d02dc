"""Items: writing, carrying and using them."""
