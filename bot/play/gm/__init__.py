"""What a GM sets, and what awaits them."""
