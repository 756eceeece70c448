"""One reader an agent, each turning a transcript into a `Session`."""
