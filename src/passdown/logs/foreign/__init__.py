"""Reading the notes that people and other tools write."""
