"""The REST API, on the same functions as the pages."""
