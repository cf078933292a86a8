"""Many matches at once: the archive, the league site and the audit."""
