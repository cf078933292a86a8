"""The SQLite file that holds all of a league's matches."""
