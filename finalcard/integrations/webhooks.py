"""Sending an app its deliveries."""

from uuid import UUID

from finalcard.integrations import outbox, posting
from finalcard.integrations.outbox import Outcome
from finalcard.integrations.sending import Sender
from finalcard.jobs.running import Run
from finalcard.matches.models import Delivery
from finalcard.players.models import App

AT_ONCE = 16
UNDER_LOAD = (429, 502, 503, 504)


def deliver(run: Run) -> None:
    """Sends what is due to the app that is the job's key."""
    _Sender(UUID(run.key)).send(run)


class _Sender(Sender[tuple[App, Delivery], Outcome]):
    def __init__(self, app_id: UUID) -> None:
        super().__init__(AT_ONCE)
        self._app_id, self._places = app_id, AT_ONCE

    def begin_due(self) -> None:
        in_flight = [delivery for _app, delivery in self.in_flight.values()]
        deliveries = outbox.due(self._app_id, self._places, in_flight)
        if deliveries and (app := outbox.receiving().filter(pk=self._app_id).first()):
            payloads = outbox.payloads(self._app_id, deliveries)
            for delivery, payload in zip(deliveries, payloads, strict=True):
                self.begin((app, delivery), posting.post(self.pool, app, delivery.handle, payload))

    def record(self, tried: list[tuple[tuple[App, Delivery], Outcome]]) -> None:
        outbox.record([(*sent, outcome) for sent, outcome in tried])
        if any(outcome.status in UNDER_LOAD for _sent, outcome in tried):
            self._places = max(2, self._places // 2)
        else:
            arrived = sum(not outcome.error for _sent, outcome in tried)
            self._places = min(AT_ONCE, self._places + arrived)
