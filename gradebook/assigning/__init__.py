"""Making worksheets, giving them to students and printing them."""
