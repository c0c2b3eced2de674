"""From uploaded files to marked pages."""
