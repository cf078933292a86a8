"""A match's page, and the values that each of its tabs shows."""
