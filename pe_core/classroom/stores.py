"""Where live rooms are kept: in this process, or in Redis or Valkey when there are replicas."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from cachetools import TLRUCache, TTLCache, cached
lazy import redis

from pe_core.arguments import refuse

SETTING = "PE_EXPLORER_ROOMS"
_ANY = 2**31


type Store = InProcess | InRedis


class InProcess:
    """Named tables of text, each deleted at a stated time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tables: TLRUCache[str, tuple[float, dict[str, str]], float] = TLRUCache(
            math.inf, ttu=lambda _name, table, _now: table[0], timer=time.time
        )

    @contextmanager
    def _table(self, table: str) -> Iterator[dict[str, str]]:
        with self._lock:
            self._tables.expire()
            yield self._tables.get(table, (0, {}))[1]

    def read(self, table: str) -> dict[str, str]:
        with self._table(table) as rows:
            return dict(rows)

    def get(self, table: str, key: str) -> str | None:
        with self._table(table) as rows:
            return rows.get(key)

    def size(self, table: str) -> int:
        with self._table(table) as rows:
            return len(rows)

    def put(self, table: str, key: str, value: str, *, until: float, limit: int = _ANY) -> bool:
        """Set a key, unless it is new and the table holds `limit`. Return whether it was set."""
        with self._table(table) as rows:
            if key not in rows and len(rows) >= limit:
                return False
            rows[key] = value
            self._tables[table] = until, rows
            return True

    def drop(self, table: str) -> None:
        with self._lock:
            self._tables.pop(table, None)


_PUT = """
local key, value, lifetime_ms, limit = unpack(ARGV)
if redis.call("HEXISTS", KEYS[1], key) == 0 and redis.call("HLEN", KEYS[1]) >= tonumber(limit) then
  return 0
end
redis.call("HSET", KEYS[1], key, value)
redis.call("PEXPIRE", KEYS[1], lifetime_ms)
return 1
"""


@cached(TTLCache(16, ttl=60), lock=threading.Lock())
def _log(message: str) -> None:
    """Log an error at most once a minute, since every phone meets it."""
    logging.getLogger(__name__).error("%s: %s", SETTING, message)


def _cause(error: Exception) -> str:
    match error:
        case redis.AuthenticationError():
            return "refused this app's password"
        case redis.OutOfMemoryError():
            return "is full"
        case redis.ReadOnlyError():
            return "is read-only"
        case redis.ConnectionError() | redis.TimeoutError():
            return "does not answer"
    return "refused a request, and the app's log says why"


class InRedis:
    """The same tables, shared by replicas. Any call may raise ConnectionError."""

    def __init__(self, url: str) -> None:
        if not find_spec("redis"):
            raise ValueError(f"{SETTING} needs the extra: pip install '.[redis]'")
        # A hall's phones all ask at once. They queue for a few connections.
        pool = redis.BlockingConnectionPool.from_url(
            url, decode_responses=True, socket_timeout=2, max_connections=16, timeout=5
        )
        self._client: Any = redis.Redis(connection_pool=pool)

    def _call(self, *words: str | int) -> Any:
        try:
            return self._client.execute_command(*words)
        except redis.RedisError as error:
            _log(f"{type(error).__name__}: {error}")
            raise ConnectionError(f"the rooms' database {_cause(error)}") from error

    def read(self, table: str) -> dict[str, str]:
        return self._call("HGETALL", f"pe:{table}")

    def get(self, table: str, key: str) -> str | None:
        return self._call("HGET", f"pe:{table}", key)

    def size(self, table: str) -> int:
        return self._call("HLEN", f"pe:{table}")

    def put(self, table: str, key: str, value: str, *, until: float, limit: int = _ANY) -> bool:
        # A lifetime, not a moment, so that the database's clock need not agree with ours.
        values = key, value, int((until - time.time()) * 1000), limit
        return bool(self._call("EVAL", _PUT, 1, f"pe:{table}", *values))

    def drop(self, table: str) -> None:
        self._call("DEL", f"pe:{table}")


def connect(url: str) -> Store:
    """Return the store that the setting names. An empty one means this process."""
    if not url:
        return InProcess()
    scheme = url.partition("://")[0] if "://" in url else ""
    if scheme not in ("redis", "rediss", "unix"):
        # Only the scheme is quoted, since the rest may hold a password.
        refuse(f"the scheme of {SETTING}", scheme, "redis://, rediss:// or unix://")
    return InRedis(url)
