"""A child of a web process: does each job that it is sent, until its parent goes."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import IO

from django.urls import get_resolver

from finalcard.common import db, outages
from finalcard.serving.pool import LENGTHS
from finalcard.stack import releases
from finalcard.stack.errors import StackError
from finalcard.stack.process import die_with

NICENESS = 10


def main() -> None:
    die_with(int(sys.argv[1]))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that a stray print spoils no answer
    try:  # its parent watches from here on, but may be of the release that these files replaced
        releases.check(os.environ["DATABASE_URL"])
    except StackError as error:
        sys.exit(f"Error: {error}")
    import_module("finalcard.wsgi")
    outages.deadlines = outages.FOR_COSTLY_WORK
    get_resolver().resolve("/healthz")
    gc.freeze()
    os.nice(NICENESS)  # only now, or on a busy host the first job would wait long for the imports
    with suppress(BrokenPipeError):
        while _do_next(sys.stdin.buffer, answers):
            pass


def _do_next(jobs: IO[bytes], answers: IO[bytes]) -> bool:
    lengths = jobs.read(LENGTHS.size)
    if len(lengths) < LENGTHS.size:
        return False
    head_size, body_size = LENGTHS.unpack(lengths)
    job, body = pickle.loads(jobs.read(head_size)), jobs.read(body_size)
    if len(body) < body_size:
        return False
    db.drop_dead_connection()
    try:
        result, made = job(body)
    except db.DATABASE_AWAY as error:
        result, made = db.trouble(outages.cause_of(error)), b""
    head = pickle.dumps(result)
    answers.write(LENGTHS.pack(len(head), len(made)) + head)
    answers.write(made)
    answers.flush()
    return True


if __name__ == "__main__":
    main()
