"""From a session's events to entries: stated lines, rules, and model writers."""
