"""What all commands and buttons share."""
