"""A student's own check, from the terminal and inside the notebook."""
