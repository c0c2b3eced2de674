"""Classes and students."""
