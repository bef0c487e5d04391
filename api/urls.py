"""The API's resources. Each module lists its own routes; the busiest come first."""

from api import (
    accounts,
    alerts,
    app_routes,
    branches,
    commands,
    daily,
    disputes,
    events,
    exports,
    guests,
    matches,
    monitoring,
    proofs,
    records,
    replays,
    reports,
    reviews,
    rooms,
    scoped_tokens,
)
from api.schema import pages

_RESOURCES = (
    commands,
    events,
    matches,
    replays,
    proofs,
    exports,
    guests,
    rooms,
    accounts,
    records,
    daily,
    disputes,
    reports,
    reviews,
    branches,
    alerts,
    app_routes,
    scoped_tokens,
    monitoring,
    pages,
)
urlpatterns = [route for resource in _RESOURCES for route in resource.urlpatterns]
