"""What spells, items, gear and conditions do."""
