"""What every action uses."""
