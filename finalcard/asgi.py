"""What the web server runs: the gateway around Django, tuned for a process that lives long."""

import gc
import sys

from django.core import signals
from django.core.cache import close_caches
from django.db import close_old_connections, reset_queries
from django.urls import get_resolver

from finalcard.common import outages
from finalcard.wsgi import application as django_application

# isort: split
# These use models, so Django must be set up first.
from finalcard.serving.gateway import Gateway

application = Gateway(django_application)
outages.deadlines = outages.FOR_REQUESTS
sys.setswitchinterval(0.001)  # how long a thread that computes can keep the event loop waiting

# No query log or cache is kept, and each thread checks its connection before it uses it.
signals.request_started.disconnect(reset_queries)
signals.request_started.disconnect(close_old_connections)
signals.request_finished.disconnect(close_caches)
signals.request_finished.disconnect(close_old_connections)

# Import every view now, and keep all of it out of the collector's way: that cuts the slow tail.
get_resolver().resolve("/healthz")
gc.freeze()
