"""Bytes to text."""

from json import detect_encoding


def decode_text(data: bytes) -> str:
    """Text as an editor saved it: UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes  # most replays never need it

    encodings = [detect_encoding(data).removesuffix("-sig")]  # JSON's rule for UTF-8, 16 or 32
    # One accent is too little to guess a language from. With a sample of one character and no
    # threshold, all that counts is whether the bytes are valid.
    found = from_bytes(
        data,
        cp_isolation=encodings,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    return data.decode("cp1252", "replace") if found is None else str(found)
