"""A webhook's receiver, on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from finalcard.jobs.kinds import OUTBOUND
from tests.support.jobs import run_jobs


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        server.got.append((self.headers, body))
        server.before_answering(body)
        self.send_response(server.status)
        for header in ({"Content-Length": "0"} | server.headers).items():
            self.send_header(*header)
        with suppress(OSError):  # the sender may have given up
            self.end_headers()
        server.before_the_body()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """It keeps what it `got`, and answers with `status` and `headers` while its `gate` is open."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.got, self.status, self.headers, self.gate = [], 204, {}, threading.Event()
        self.gate.set()

    def before_answering(self, _body):
        self.gate.wait(60)

    def before_the_body(self):
        pass


@contextmanager
def receiving(tls=None):
    with Receiver() as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.gate.set()
            server.shutdown()


def send():
    """What the scheduler and the worker would do now."""
    run_jobs(OUTBOUND)


def deliveries(host):
    return host.read("/app/deliveries")["results"]
