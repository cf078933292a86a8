"""Figures over many matches: pooled luck, habits, standings and awards."""
