"""How lucky each side was, in a match, over a season and in an audit."""
