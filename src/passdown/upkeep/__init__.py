"""Keeping memory true: review, forget, import, and the block in FUTURE.md."""
