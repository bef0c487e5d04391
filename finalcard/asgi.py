"""What the web server runs: Django on a few threads, and every open stream on one event loop."""

import gc

from django.core import signals
from django.core.cache import close_caches
from django.db import close_old_connections, reset_queries
from django.urls import get_resolver

from finalcard.wsgi import application as django_application

# isort: split
# These use models, so Django must be set up first.
from finalcard.serving.gateway import Gateway

application = Gateway(django_application)

# No query log or cache is kept, and the gateway checks the connection before each request.
signals.request_started.disconnect(reset_queries)
signals.request_started.disconnect(close_old_connections)
signals.request_finished.disconnect(close_caches)

# Import every view now, and keep all of it out of the collector's way: that cuts the slow tail.
get_resolver().resolve("/healthz")
gc.freeze()
gc.set_threshold(10_000)  # a request makes hundreds of objects, and nearly all die with it
