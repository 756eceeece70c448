"""Seeing that memory works: the figures of `stats`, and the page of `report`."""
