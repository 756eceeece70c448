"""What every other package builds on: entries, files, projects, settings and redaction."""
