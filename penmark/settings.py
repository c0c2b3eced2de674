"""Django's settings. docs/running.md lists the environment variables that change them."""

import hashlib
import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
from tzlocal import get_localzone_name

from penmark.api_settings import API_APPS, REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from penmark.home import data_folder, file_storage, secret_key

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

PENMARK_DATA = data_folder()
PENMARK_LAN_URL: str = env.str("PENMARK_LAN_URL", default="")  # Set by `penmark serve --lan`.
PENMARK_URL: str = env.str("PENMARK_URL", default="").rstrip("/") or PENMARK_LAN_URL
PENMARK_DEMO: bool = env.bool("PENMARK_DEMO", default=False)
PENMARK_PROXY: str = env.str("PENMARK_PROXY", default="")
REDIS_URL: str = env.str("REDIS_URL", default="")

DEBUG = env.bool("PENMARK_DEBUG", default=False)
SECRET_KEY = env.str("PENMARK_SECRET_KEY", default="") or secret_key(PENMARK_DATA)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *filter(None, [urlsplit(url).hostname for url in (PENMARK_URL, PENMARK_LAN_URL)]),
]
CSRF_TRUSTED_ORIGINS = [PENMARK_URL] if PENMARK_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PENMARK_URL.startswith("https:")
# Only a trusted proxy can say that a request came over TLS. Without its word, a redirect would go round for ever.
if SESSION_COOKIE_SECURE and PENMARK_PROXY:
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600  # Under the year that browsers' permanent lists ask for.
    SECURE_SSL_HOST = urlsplit(PENMARK_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
# Browsers share cookies between ports, so the demo would otherwise sign a teacher out of the real thing.
SESSION_COOKIE_NAME = f"penmark-{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]}"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    *API_APPS,
    "worksheets",
    "gradebook",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "penmark.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "penmark.urls"
WSGI_APPLICATION = "penmark.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "gradebook.navigation.navigation",
            ],
        },
    }
]
FORM_RENDERER = "penmark.forms.Renderer"

if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db()}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": PENMARK_DATA / "penmark.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A transaction that takes the write lock up front waits its turn. One that asks halfway through fails at once.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]

# By name and address together: a school may have one address, and a name alone could be locked from anywhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True

LANGUAGE_CODE = "en-gb"
TIME_ZONE = env.str("PENMARK_TIME_ZONE", default="") or get_localzone_name() or "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("typefaces", PACKAGE.parent / "worksheets" / "paper" / "typefaces")]
WHITENOISE_USE_FINDERS = True  # Nothing is collected, so nothing is ever written beside the code.

STORAGES = {
    "default": file_storage(os.environ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = PENMARK_DATA / "files"
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "gradebook.operating.spooling.NamelessFileHandler",
]
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "gradebook.privacy.logs.Nameless",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
