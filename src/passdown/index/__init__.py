"""The SQLite index of the logs. It is a cache: deleting it loses nothing."""
