"""Exercise books and plain paper: pages that Penmark did not print."""
