"""Synthetic ink and pages."""
