"""Settings of the REST API and its schema."""

API_APPS: list[str] = []
REST_FRAMEWORK: dict[str, object] = {}
SPECTACULAR_SETTINGS: dict[str, object] = {}
