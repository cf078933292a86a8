"""The share card: laid out as plain shapes, and then painted."""
