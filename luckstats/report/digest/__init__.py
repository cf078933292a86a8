"""A league's round as one message and one picture."""
