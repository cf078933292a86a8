"""Finding uploads, reading them into the archive, and filing their matches."""
