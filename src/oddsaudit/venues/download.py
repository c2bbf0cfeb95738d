"""Download resolved markets with their price histories into a folder that `read` recognises."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import httpx

from oddsaudit import progress
from oddsaudit.errors import InputError, ServiceError
from oddsaudit.files import PathLike
from oddsaudit.inputs.history.attach import least_volume
from oddsaudit.inputs.history.folder import MANIFEST, Manifest, is_download
from oddsaudit.inputs.names import flag, shown
from oddsaudit.inputs.tables.table import choice
from oddsaudit.inputs.values.dates import parse_time
from oddsaudit.venues.client import Client
from oddsaudit.venues.histories import Histories
from oddsaudit.venues.journal import open_journal
from oddsaudit.venues.manifold import Manifold
from oddsaudit.venues.polymarket import Polymarket
from oddsaudit.venues.tables import Tables, new_tables
from oddsaudit.venues.venue import Market, Venue

VENUES: Mapping[str, type[Venue]] = {"polymarket": Polymarket, "manifold": Manifold}
JOURNAL = ".journal.sqlite"


def download(
    venue: str,
    folder: PathLike,
    *,
    sample: int | None = None,
    seed: int = 0,
    min_volume: float | None = None,
    opened_from: str | None = None,
    opened_before: str | None = None,
    due_from: str | None = None,
    due_before: str | None = None,
    rate: float | None = None,
    base_url: str | None = None,
) -> Manifest:
    """Fetch from "polymarket" or "manifold", or resume a download that was begun with the same arguments.

    `sample` markets are drawn at random by `seed`, without regard to outcome or volume; without it, all are
    taken. Dates are like 2025-01-31, in UTC. `rate` lowers the number of requests in a second. `base_url` is
    a mirror or a test server that stands for all of the venue's hosts.
    """
    name = str(choice(venue, list(VENUES), "venue"))
    kind, target = VENUES[name], Path(folder).expanduser()
    if (sample is not None and sample < 1) or seed < 0 or not 0 < (1 if rate is None else rate) < math.inf:
        raise InputError("--sample and --rate must be above 0, and --seed 0 or more.")
    dates = {
        "opened_from": opened_from,
        "opened_before": opened_before,
        "due_from": due_from,
        "due_before": due_before,
    }
    filters = _filters(kind, min_volume, dates)
    address = _address(base_url)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    manifest = _claim(target, Manifest(name, now, sample, seed, filters, kind.volume_in_history))
    if not manifest.complete:
        pace = min(rate or kind.rate, math.inf if address else kind.rate)
        with (
            open_journal(target / JOURNAL) as journal,
            closing(Client(pace)) as client,
            new_tables() as tables,
        ):
            manifest = _run(kind(client, journal, address), manifest, tables)
            if manifest.markets:
                tables.save(target)
                manifest.save(target)
    for leftover in (*target.glob(f"{JOURNAL}*"), *target.glob(".*.part")):
        leftover.unlink()
    if not manifest.markets:
        (target / MANIFEST).unlink()
        reasons = "".join(f" {count:,}: {reason}." for reason, count in manifest.left_out.items())
        raise InputError(f"No resolved market with a price history was found.{reasons} Try wider filters.")
    return manifest


def _run(venue: Venue, manifest: Manifest, tables: Tables) -> Manifest:
    try:
        return _collect(venue, manifest, tables)
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise ServiceError(
            f"A reply from {manifest.venue} is not as expected ({error!r}). Its API may have changed."
        ) from error
    except ServiceError as error:
        raise ServiceError(f"{error} Nothing is lost: run the same command to resume.") from error


def _collect(venue: Venue, manifest: Manifest, tables: Tables) -> Manifest:
    """Take markets in their random order until there are enough, and count those that are passed over."""
    taken, left_out = 0, Counter[str]()
    histories = Histories(venue)
    started = parse_time(manifest.started) * 1000
    for market in venue.markets(manifest.filters, manifest.seed, sampling=manifest.sample is not None):
        if not _wanted(market, manifest.filters):
            continue
        if reason := _unusable(market, started):
            left_out[reason] += 1
            continue
        progress.step(f"Fetching price histories: {taken:,}", taken, manifest.sample or 0)
        found = histories.of(market)
        if isinstance(found, str):
            left_out[found] += 1
            continue
        category, ticks = found
        tables.add({**market, "category": category}, ticks)
        taken += 1
        if taken == manifest.sample:
            break
    return replace(manifest, complete=True, markets=taken, left_out=dict(left_out.most_common()))


def _unusable(market: Market, started: float) -> str | None:
    if market["unusable"] or market["closed"] is None:
        return market["unusable"] or "no time of closing"
    # Otherwise the pages listed after a pause would have a later cutoff than those before it.
    return "closed after the download began" if market["closed"] > started else None


def _wanted(market: Market, filters: Mapping[str, Any]) -> bool:
    for name, moment in (("opened", market["opened"]), ("due", market["scheduled"])):
        first, end = filters.get(f"{name}_from"), filters.get(f"{name}_before")
        if first and (moment is None or moment < parse_time(first) * 1000):
            return False
        if end and (moment is None or moment >= parse_time(end) * 1000):
            return False
    return bool((market["volume"] or 0) >= filters.get("min_volume", 0))


def _filters(kind: type[Venue], min_volume: float | None, dates: Mapping[str, str | None]) -> dict[str, Any]:
    least = least_volume(min_volume)
    filters: dict[str, Any] = {"min_volume": int(least) if least.is_integer() else least} if least else {}
    for name, text in dates.items():
        if text is None:
            continue
        if name.startswith("due") and not kind.knows_schedule:
            raise InputError(
                f"{flag(name)} would select on the outcome here: this venue forgets the scheduled end of a "
                "market that closes early. Use --opened-from and --opened-before.",
                option=name,
            )
        try:
            filters[name] = date.fromisoformat(str(text)).isoformat()
        except ValueError:
            raise InputError(
                f"{flag(name)} {shown(str(text))} is not a date like 2025-01-31.", option=name
            ) from None
    for name in ("opened", "due"):
        if filters.get(f"{name}_from", "") >= filters.get(f"{name}_before", "9999"):
            raise InputError(f"--{name}-from must be earlier than --{name}-before.", option=f"{name}_from")
    return filters


def _address(base_url: str | None) -> str | None:
    if base_url is None:
        return None
    try:
        if (url := httpx.URL(base_url)).scheme in ("http", "https") and url.host:
            return base_url.rstrip("/")
    except httpx.InvalidURL:
        pass
    raise InputError(f"--base-url {shown(base_url)} is not an http or https address.", option="base_url")


def _claim(folder: Path, asked: Manifest) -> Manifest:
    """Begin in an empty folder, or carry on with the same download. Nothing else is written over."""
    if is_download(folder):
        begun = Manifest.load(folder)
        if (begun.venue, begun.options()) != (asked.venue, asked.options()):
            raise InputError(
                f"{folder} holds another download (oddsaudit fetch {begun.venue} {folder}{begun.options()}). "
                "Repeat that command, or choose a new folder."
            )
        return begun
    if folder.exists() and (
        not folder.is_dir() or any(not path.name.startswith(f".{MANIFEST}.") for path in folder.iterdir())
    ):
        raise InputError(f"{folder} is in use. Choose a folder that is new or empty.")
    folder.mkdir(parents=True, exist_ok=True)
    asked.save(folder)
    return asked
