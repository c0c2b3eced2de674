"""The cases of `bench growth`, and what they stand on."""
