"""Reads crops of handwriting, and judges what it read against a key."""
