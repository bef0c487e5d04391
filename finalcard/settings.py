"""Settings, read from the environment alone. `finalcard.cli` fills it in from the data folder."""

import gc
import logging
import os
from pathlib import Path

from finalcard.common import variables

# What a request makes nearly all dies with it, and what starting up makes all stays. So looking
# for garbage as often as Python would only costs time: an eighth of each process's start.
gc.set_threshold(10_000)

# Secrets have no defaults. Commands that need none, such as `verify`, run without them.
SECRET_KEY = os.environ.get("FINALCARD_SECRET_KEY", "")
SECRET_KEY_FALLBACKS = variables.items("FINALCARD_SECRET_KEY_FALLBACKS")
KEY_FILE = variables.text("FINALCARD_KEY_FILE")
SIGNING_KEY = variables.text("FINALCARD_SIGNING_KEY")
RETIRED_KEYS = variables.text("FINALCARD_RETIRED_KEYS").replace(",", " ").split()
METRICS_TOKEN = variables.text("FINALCARD_METRICS_TOKEN")

THROTTLE = variables.text("FINALCARD_THROTTLE").lower() not in ("off", "false", "0")
PROXIES = variables.number("FINALCARD_PROXIES", 0)
WEB_THREADS = variables.number("FINALCARD_WEB_THREADS", 8, least=1)
COSTLY_PROCESSES = variables.number("FINALCARD_COSTLY_PROCESSES", 2, least=1)
STORAGE_MB = variables.number("FINALCARD_STORAGE_MB", 500, least=1)
WEBHOOK_NETWORKS = variables.networks("FINALCARD_WEBHOOK_NETWORKS")
IDLE_SECONDS = variables.number("FINALCARD_IDLE_SECONDS", 24 * 60 * 60)
GRACE_SECONDS = variables.number("FINALCARD_GRACE_SECONDS", 60)
CONTACT = variables.text("FINALCARD_CONTACT")
PRIVACY_URL = variables.url("FINALCARD_PRIVACY_URL")
TERMS_URL = variables.url("FINALCARD_TERMS_URL")
PREPARED_STATEMENTS = variables.switch("FINALCARD_PREPARED_STATEMENTS", True)
_LOG_LEVEL = variables.choice("FINALCARD_LOG_LEVEL", "WARNING", [*logging.getLevelNamesMapping()])

BROKER_URL = variables.text("BROKER_URL")
DATABASES = {}
if _database := variables.database("DATABASE_URL"):
    _options = {"connect_timeout": 3, "prepare_threshold": 1, **_database.get("OPTIONS", {})}
    if not PREPARED_STATEMENTS:  # A pooler gives each transaction another session.
        _options["prepare_threshold"] = None
        _database["DISABLE_SERVER_SIDE_CURSORS"] = True
    _database["ENGINE"] = "finalcard.common.postgres"
    # Threads are few and fixed, so each keeps a connection, and with it its prepared statements.
    DATABASES["default"] = {**_database, "CONN_MAX_AGE": None, "OPTIONS": _options}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = variables.items("FINALCARD_ALLOWED_HOSTS", _LOOPBACK)
HTTPS = variables.switch("FINALCARD_HTTPS", False)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
# These bind hosts that may not be ours, and are slow to undo, so leaving them off is no fault.
SECURE_HSTS_INCLUDE_SUBDOMAINS = variables.switch("FINALCARD_HSTS_SUBDOMAINS", False)
SECURE_HSTS_PRELOAD = variables.switch("FINALCARD_HSTS_PRELOAD", False)
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz/?$", r"^metrics/?$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None

# For the whole service and not by the request's host name, which its sender chooses.
_IS_PUBLIC = HTTPS or PROXIES > 0 or any(host.lower() not in _LOOPBACK for host in ALLOWED_HOSTS)
REQUIRE_2FA = variables.switch("FINALCARD_REQUIRE_2FA", _IS_PUBLIC)
REQUIRE_2FA_BY_PROXY = variables.switch("FINALCARD_REQUIRE_2FA", True)

INSTALLED_APPS = [
    "finalcard.stack",
    "finalcard.jobs",
    "finalcard.players",
    "finalcard.matches",
    "finalcard.ratings",
    "finalcard.rooms",
    "finalcard.daily",
    "finalcard.records",
    "finalcard.tournaments",
    "finalcard.ledger",
    "finalcard.invites",
    "finalcard.integrations",
    "finalcard.push",
    "finalcard.accounts",
    "bots_worker",
    "replays",
    "replays.analysis",
    # Before the desk, which takes their pages out of the admin.
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_otp.plugins.otp_static",
    "desk",
    "desk.cheating",
    "api",
    "finalcard.browser",
    "finalcard.table",
    "lab",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "corsheaders",
]

# The API has no cookies, so its requests pass through these alone: see `finalcard.wsgi`.
API_MIDDLEWARE = [
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
]
MIDDLEWARE = [
    *API_MIDDLEWARE,
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "desk.second_factor.Gate",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "finalcard.urls"
WSGI_APPLICATION = "finalcard.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # file names carry no hash, so browsers revalidate them

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

OTP_TOTP_ISSUER = "Final Card"

CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"^/(api/|healthz|\.well-known/)"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "finalcard-player",
    "if-none-match",
    "last-event-id",
]
CORS_EXPOSE_HEADERS = [
    "Retry-After",
    "Location",
    "Idempotent-Replayed",
    "Content-Disposition",
    "ETag",
    "Link",
    "Request-Id",
]

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "api.schema.hooks.AutoSchema",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_METADATA_CLASS": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Final Card",
    "VERSION": "1",
    "DESCRIPTION": (Path(__file__).parent.parent / "api/schema/introduction.md").read_text("utf-8"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PREPROCESSING_HOOKS": ["api.schema.hooks.without_trailing_slashes"],
    "POSTPROCESSING_HOOKS": [
        "api.schema.hooks.add_conventions",
        "api.schema.openness.open_answers",
    ],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": (  # the page lists only what can be called, so not the webhook
        "{deepLinking: true, validatorUrl: null,"
        " plugins: [() => ({components: {Webhooks: () => null}})]}"
    ),
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
            "timestamp": True,
        }
    },
    "filters": {"tidy": {"()": "finalcard.common.logs.TidyRequests"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["tidy"]}
    },
    "root": {"handlers": ["stderr"], "level": _LOG_LEVEL},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
