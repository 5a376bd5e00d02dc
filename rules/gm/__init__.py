"""What a GM sets: house rules, tables, sites and the clock."""
