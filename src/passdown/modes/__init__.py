"""Engagement modes: a model, a recall budget and a stance, chosen for a project or a session."""
