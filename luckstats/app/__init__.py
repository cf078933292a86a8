"""The page that a coach drops a replay on, and the two engines behind it.

`page` renders the page and `engine` answers what it asks. `serve` runs that engine in its worker
processes; `build` packs it with Pyodide, so that it runs in the browser itself.
"""
