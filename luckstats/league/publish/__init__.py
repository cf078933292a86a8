"""Keeping a site's files in step with its archive."""
