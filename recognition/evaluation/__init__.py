"""Measures a reader on labelled handwriting."""
