"""Starts the real `dealgraph serve` on a free port.

with serving(store.path, "--curate") as server:
    urlopen(server.url + "sparql?query=ASK{}")
"""

import http.client
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from urllib.parse import urljoin, urlsplit


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def fetch(url, method="GET", body=None, **headers):
    """One request, with no redirect followed. An underscore in a header's name stands for a hyphen."""
    parts = urlsplit(url)
    with closing(http.client.HTTPConnection(parts.netloc, timeout=120)) as connection:
        target = f"{parts.path}?{parts.query}".removesuffix("?")
        connection.request(method, target, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


@dataclass
class Server:
    url: str  # ends in a slash
    process: subprocess.Popen
    log: Path

    def fetch(self, path, method="GET", body=None, **headers):
        return fetch(urljoin(self.url, path), method, body, **headers)

    def query(self, text, accept="application/sparql-results+json"):
        return self.fetch("sparql", "POST", text.encode(), Accept=accept, Content_Type="application/sparql-query")


@contextmanager
def serving(store, *options, command="serve"):
    """`store` is a store's folder. A `--port` among the options overrides the free one."""
    arguments = [sys.executable, "-m", "dealgraph.app", command, "--store", store, "--port", 0, *options]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(list(map(str, arguments)), stdin=subprocess.DEVNULL, stderr=log) as process,
    ):
        try:
            while not (ready := re.search(r" at (http://[^/]+/)\S*\s", Path(log.name).read_text())):
                if process.poll() is not None:
                    raise RuntimeError(f"the server ended:\n{Path(log.name).read_text()}")
                time.sleep(0.02)
            yield Server(ready[1], process, Path(log.name))
        finally:
            process.terminate()
