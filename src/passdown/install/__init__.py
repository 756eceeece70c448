"""Putting passdown into a project and an agent's settings, checking it, and taking it out."""
