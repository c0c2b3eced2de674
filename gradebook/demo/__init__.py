"""A sample class of invented children, whose handwriting is synthetic."""
