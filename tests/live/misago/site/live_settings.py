"""Django settings for the test forum. Read only inside Misago's own environment."""

import os

from devproject.settings import *  # noqa: F403
from devproject.settings import MIDDLEWARE

ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "misago",
        "USER": "postgres",
        "HOST": "127.0.0.1",
        "PORT": os.environ["LIVE_DATABASE_PORT"],
    }
}
MEDIA_ROOT = os.environ["LIVE_MEDIA"]
MIDDLEWARE = ["one_writer.middleware", *(name for name in MIDDLEWARE if not name.startswith("debug_toolbar"))]
SILENCED_SYSTEM_CHECKS = ["debug_toolbar.W001"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # tests log in often

# No Redis, no worker and no mail server.
CELERY_BROKER_URL = "memory://"
CELERY_TASK_ALWAYS_EAGER = True
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
