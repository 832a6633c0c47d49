"""Questions a notebook."""
