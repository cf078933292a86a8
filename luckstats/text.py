"""Bytes to text."""

from json import detect_encoding


def decode_text(data: bytes) -> str:
    """Text as an editor saved it: UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes  # most replays never need it

    # JSON's rule tells the kinds of Unicode apart. Latin-1 has the five bytes that Windows lacks.
    encodings = [detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    # One accent is too little to guess a language from. With a sample of one character and no
    # threshold, all that counts is whether the bytes are valid.
    found = from_bytes(
        data,
        cp_isolation=encodings,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    return str(found.best())
