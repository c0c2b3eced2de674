"""Penmark marks handwritten homework."""
