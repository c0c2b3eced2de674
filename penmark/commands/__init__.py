"""One module for each `penmark` subcommand. Each imports its heavy parts only when it runs."""
