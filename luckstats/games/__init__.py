"""The odds of a roll. Every reader shares these, and they know nothing of any file."""
