"""Figures over many matches: pooled luck, standings and awards."""
