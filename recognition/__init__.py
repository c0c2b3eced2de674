"""Pixels to text, with no Django in it."""
