"""Each game's rules and odds. Every reader shares these, and they know no file format."""
