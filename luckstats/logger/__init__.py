"""The logger: a game's dice, tapped in at the table. docs/logger.md describes it.

The page only stores a game and its taps, and draws buttons. `requests` applies the taps and says
which buttons come next. Every result comes from the roll log's own reader.
"""
