"""This package holds a battle map's cells, walls and doors, and the geometry of sight, ways and areas."""
