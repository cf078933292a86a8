"""Made-up matches whose true rolls are known, written in each game's format.

A development tool. It has its own statement of the rules and uses none of luckstats'.
`python -m tests.support.simulator` writes the samples again.
"""
