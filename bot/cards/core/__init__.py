"""This package holds the parts that every card is made of."""
