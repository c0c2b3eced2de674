"""Setting up the teacher's own worksheet, and knowing its copies."""
