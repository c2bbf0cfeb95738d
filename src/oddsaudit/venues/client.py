"""Polite GET requests: paced, and retried with backoff."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import tenacity

from oddsaudit import progress
from oddsaudit.errors import ServiceError
from oddsaudit.version import __version__

ATTEMPTS = 8
FIRST_WAIT = 0.5
LONGEST_WAIT = 900
"""Seconds. A venue that asks for a longer pause ends the download, which can be resumed."""

_PASSING = {408, 425, 429, 500, 502, 503, 504, *range(520, 525)}
_REFUSED = {400, 404, 422}

type Fault = Callable[[Any], str | None]
"""What is wrong with a reply that the venue called a success, if anything."""


class RefusedError(ServiceError):
    """The venue has no such thing, or will not answer for it. Other requests may still succeed."""


class UnavailableError(ServiceError):
    """A request failed each time that it was tried."""


class _PassingError(Exception):
    """A failure that may not happen again."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Client:
    def __init__(self, rate: float) -> None:
        """`rate` is the most requests in a second."""
        try:
            self._http = httpx.Client(timeout=30, headers={"User-Agent": f"oddsaudit/{__version__}"})
        except ImportError as error:
            raise ServiceError(
                "A SOCKS proxy is set (in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY), which needs one more package: "
                "pip install 'httpx[socks]'. Or unset it."
            ) from error
        except (ValueError, httpx.InvalidURL) as error:  # the message may hold the proxy's password
            raise ServiceError(
                "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. Its address must start with "
                "http://, https:// or, for SOCKS, socks5://."
            ) from error
        self._interval, self._next = 1 / rate, 0.0

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, query: Mapping[str, Any], fault: Fault = lambda _: None) -> Any:
        """The reply as JSON. Parameters that are None are not sent. A reply with a `fault` is asked for again."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_pause,
            before_sleep=lambda state: progress.step(f"Waiting {state.upcoming_sleep:.0f} s to ask again"),
            reraise=True,
        )
        try:
            sent = {name: value for name, value in query.items() if value is not None}
            return retrying(self._once, url, sent, fault)
        except _PassingError as error:
            raise UnavailableError(f"{url} failed {ATTEMPTS} times ({error}).") from error

    def _once(self, url: str, query: Mapping[str, Any], fault: Fault) -> Any:
        time.sleep(max(0, self._next - time.monotonic()))
        self._next = time.monotonic() + self._interval
        try:
            reply = self._http.get(url, params=query)
        except httpx.RequestError as error:
            raise _PassingError(str(error) or type(error).__name__) from error
        if reply.status_code in _PASSING:
            if (pause := retry_after(reply.headers.get("Retry-After", ""))) > LONGEST_WAIT:
                raise ServiceError(f"{url} asks for a pause of {pause / 60:,.0f} minutes.")
            raise _PassingError(f"status {reply.status_code}", pause)
        if not reply.is_success:
            raise _failure(url, reply)
        try:
            content = reply.json()
        except ValueError as error:
            raise _PassingError("the reply is not JSON") from error
        if reason := fault(content):
            raise _PassingError(reason)
        return content


def _failure(url: str, reply: httpx.Response) -> ServiceError:
    status = reply.status_code
    if 300 <= status < 400:
        return ServiceError(
            f"{url} redirects (status {status}) to {reply.headers.get('Location', '')[:200]!r}, which is not "
            "followed. The API may have moved, or this network may want you to sign in first. If you trust the "
            "new address, give it as --base-url."
        )
    if status == 451:
        return ServiceError(
            f"{url} is unavailable for legal reasons (status 451): the venue does not serve your country or "
            "region, or your network blocks it."
        )
    kind = RefusedError if status in _REFUSED else ServiceError
    return kind(f"{url} answered with status {status}: {reply.text[:200]!r}.")


def retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or a date (RFC 9110, 10.2.3); else 0.

    >>> retry_after("120"), retry_after("Fri, 31 Dec 1999 23:59:59 GMT"), retry_after("")
    (120.0, 0.0, 0.0)
    """
    try:
        if header.replace(".", "", 1).isdigit():
            return float(header)
        return max(
            0.0, (parsedate_to_datetime(header).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
        )
    except ValueError:
        return 0.0


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    backoff = tenacity.wait_exponential(multiplier=FIRST_WAIT, max=60)(state)
    return max(backoff, error.retry_after if isinstance(error, _PassingError) else 0)
