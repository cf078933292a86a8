"""All that asks another machine for anything, and only for a link or a webhook that was given."""
