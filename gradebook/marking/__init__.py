"""Answers, credit and review."""
