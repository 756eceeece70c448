"""Choosing what to bring back: search results, hints and the overlay."""
