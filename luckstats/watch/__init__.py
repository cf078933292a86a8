"""Watching a folder, and turning each replay that appears into a report or a match of a site."""
