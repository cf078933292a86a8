"""Statistics that know nothing of any game."""
