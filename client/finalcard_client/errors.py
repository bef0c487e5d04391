"""What the client raises."""

from finalcard_client import types

_RACES = ("match_finished", "stale_turn", "call_too_late", "not_your_turn")


class Error(Exception):
    pass


class Problem(Error):
    """The service refused. Branch on `code`; the message is in a player's words."""

    def __init__(self, body: types.Problem, request_id: str | None = None) -> None:
        super().__init__(body, request_id)
        self.body, self.request_id = body, request_id
        self.status, self.code = body["status"], body["code"]

    def __str__(self) -> str:
        return self.body["detail"]

    @property
    def is_lost_race(self) -> bool:
        """Play moved on before the move arrived. Carry on from a new view."""
        return self.code in _RACES


class NoAnswer(Error):
    """No answer came from the service itself. The request may still have taken effect."""


class Rigged(Error):
    """A match is not what this client asked for, or its seed does not follow from the entropy."""


class BadWebhook(Error):
    """The request is not one that the service has just signed with that secret."""
