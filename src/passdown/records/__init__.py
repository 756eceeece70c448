"""Records: all that was said in a session, redacted, in the user's state folder."""
