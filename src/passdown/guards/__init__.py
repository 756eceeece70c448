"""Guards: rules that stop a command or an edit before it runs."""
