"""What is kept about children, for how long, and who did what with it."""
