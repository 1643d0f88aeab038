"""What a server allows. Light to import, so that the command line can show the defaults."""

import os
from dataclasses import dataclass

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 7171
MEGABYTE = 10**6


@dataclass(frozen=True, slots=True)
class ServerSettings:
    """`allowed_hosts` are accepted besides loopback names and the host of the store's base."""

    curate: bool = False
    cors_origins: tuple[str, ...] = ()
    allowed_hosts: tuple[str, ...] = ()
    query_seconds: float = 30
    query_memory_mb: int = 1000
    result_mb: int = 50
    query_length: int = 100_000
    query_workers: int = min(max(os.cpu_count() or 1, 4), 8)
    queue: int = 48

    @property
    def request_bytes(self) -> int:
        """Room for the longest query, were each character four bytes and each byte percent-encoded."""
        return max(12 * self.query_length, MEGABYTE) + 65_536
