"""Answer keys, page layout and every PDF."""
