"""Looking back, and taking back."""
