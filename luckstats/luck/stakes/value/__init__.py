"""What a position is worth: its `features`, a `formula` of them, and the fitted weights."""
