"""A league's round, for a chat: which matches it has, and whether it is news."""
