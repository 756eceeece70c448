"""Taking a project's private memory to another machine: `export`, and `import` of its archive."""
