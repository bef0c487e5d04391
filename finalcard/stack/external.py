"""Tries the servers that the environment names, so that a wrong URL gets a one-line cause."""

import os

import redis

from finalcard.stack.database import Database, require_utf8
from finalcard.stack.errors import StackError


def check_servers() -> None:
    if url := os.environ.get("DATABASE_URL"):
        with Database(url).connection() as connection:
            require_utf8(connection)
    if url := os.environ.get("BROKER_URL"):
        try:
            with redis.Redis.from_url(url, socket_connect_timeout=10, socket_timeout=10) as broker:
                broker.ping()
        except (redis.RedisError, ValueError) as error:
            raise StackError(f"Cannot reach the broker: {error}") from error
