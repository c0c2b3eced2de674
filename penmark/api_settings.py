"""Settings of the REST API and its schema."""

import environ

API_APPS = ["drf_spectacular_sidecar"]  # Swagger UI's files, so that the browser asks nothing of a CDN.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["gradebook.api.tokens.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["gradebook.api.tokens.EachMinute"],
    "DEFAULT_THROTTLE_RATES": {"token": f"{environ.Env().int('PENMARK_API_RATE', default=1200)}/minute"},
    "DEFAULT_PARSER_CLASSES": ["gradebook.api.bodies.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "gradebook.api.negotiation.ByAddress",
    "DEFAULT_PAGINATION_CLASS": "gradebook.api.lists.ById",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "gradebook.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "gradebook.api.errors.answer",
    "NON_FIELD_ERRORS_KEY": "__all__",  # As Django's forms have it.
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Penmark",
    "DESCRIPTION": "Classes, worksheets, photos of homework, and their marks. A token acts as the teacher who made it.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["gradebook.api.schema.exact_objects"],
}
