"""The figures of one match, for each side and for the whole."""
