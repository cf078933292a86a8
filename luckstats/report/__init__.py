"""Showing figures as text, JSON, a page or a card. Nothing here computes a statistic."""
