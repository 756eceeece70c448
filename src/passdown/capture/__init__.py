"""Writing memory: from a transcript or a note to a log, with the ledger and the queue."""
