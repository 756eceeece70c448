"""The only package that composes the write pipeline."""
