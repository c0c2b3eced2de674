"""Rosters in and marks out, in the shapes that other programs use."""
