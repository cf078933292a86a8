"""The errors that luckstats raises on purpose. Their messages are fit to show to a user."""


class LuckstatsError(Exception):
    """The base of every error below."""


class ReadError(LuckstatsError):
    """An input is missing, damaged or not of a known format."""


class TooLargeError(ReadError):
    """An input is past one of the stated limits."""


class DieNotNamedError(ReadError):
    """A log holds bare numbers, and nothing says which die they came from."""


class WriteError(LuckstatsError):
    """An output could not be written; whatever was there before is unchanged."""
