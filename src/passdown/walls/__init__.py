"""Walls: commands that failed for a lasting reason, each with what then worked."""
