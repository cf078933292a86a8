"""`luckstats serve`: an upload page and an HTTP API, as a thin layer over the public functions."""
