"""Markdown logs: the grammar of one entry, reading a file, and editing one in place."""
