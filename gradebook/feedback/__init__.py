"""Handing work back: what students see on screen, and what is printed for them and their parents."""
