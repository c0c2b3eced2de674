"""Teaching the reader a school's own handwriting, from what teachers have verified."""
