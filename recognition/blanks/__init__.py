"""The teacher's own worksheet: its blank, the places for its answers, and filled copies of it."""
