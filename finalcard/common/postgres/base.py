"""The deadlines need no start-up option and no session state, so they work through a pooler."""

import time
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, TypeVar

import psycopg
from django.db.backends.postgresql import base
from psycopg.abc import PQGen
from psycopg.errors import Diagnostic, _WaitTimeout

from finalcard.common import outages
from finalcard.common.outages import Trouble

T = TypeVar("T")

CANCEL_SECONDS = 0.5


class Connection(psycopg.Connection[Any]):
    opened_at = 0.0
    is_unconfirmed = False

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        """Every exchange with the server passes through here."""
        answer = self._wait(gen, interval, timeout)
        if self.is_unconfirmed:
            self.close()
            outages.note(outages.NO_ANSWER)
            raise Trouble(outages.NO_ANSWER)
        return answer

    def hear(self, notice: Diagnostic) -> None:
        """A commit that is cancelled while it waits for a standby succeeds, with only a warning."""
        self.is_unconfirmed |= notice.source_function == "SyncRepWaitForLSN"

    def _wait(self, gen: PQGen[T], interval: float, timeout: float | None) -> T:
        if outages.is_cut_off.get()():
            self.close()
            raise Trouble(outages.LEASE_LOST)
        deadlines = outages.deadlines
        try:
            if deadlines is None or timeout is not None:
                return super().wait(gen, interval, timeout)
            try:
                return super().wait(gen, interval, deadlines.statement)
            except _WaitTimeout:
                return self._cancel(gen, interval)
        except psycopg.Error as error:
            outages.note(cause := outages.cause_of(error))
            if cause in (outages.READ_ONLY, outages.TOO_SLOW):  # not all are operational errors
                raise Trouble(cause) from error
            raise

    def _cancel(self, gen: PQGen[T], interval: float) -> T:
        """A server that is only slow or blocked then answers with an error. A hung one does not."""
        with suppress(psycopg.Error):
            self.cancel_safe(timeout=CANCEL_SECONDS)
        try:
            return super().wait(gen, interval, CANCEL_SECONDS)
        except _WaitTimeout:
            self.close()
            raise Trouble(outages.NO_ANSWER) from None


def _connect(**parameters: Any) -> Connection:
    if "," in str(parameters.get("host", "")):  # of several servers, the one that takes writes
        parameters.setdefault("target_session_attrs", "read-write")
    try:
        connection = Connection.connect(**parameters)
    except psycopg.Error as error:
        if "session is read-only" in str(error):  # a failed connection has no error code
            raise Trouble(outages.READ_ONLY) from error
        outages.note(outages.cause_of(error))
        raise
    connection.opened_at = time.monotonic()
    connection.add_notice_handler(connection.hear)
    return connection


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": _connect})

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        # `atomic` would connect again just to say this, and so wait out a second deadline.
        if self.connection is not None or not autocommit:
            super().set_autocommit(autocommit, *args, **kwargs)

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if autocommit or not (deadlines := outages.deadlines):
            return
        try:
            with self.wrap_database_errors:
                self.connection.execute(
                    f"SET LOCAL lock_timeout = '{deadlines.lock}s';"
                    f" SET LOCAL statement_timeout = '{deadlines.statement}s';"
                    f" SET LOCAL idle_in_transaction_session_timeout = '{deadlines.pause}s'",
                    prepare=False,
                )
        except Exception:
            self.close()  # Django would go on taking it for a connection in autocommit
            raise
