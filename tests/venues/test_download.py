"""Downloads over real HTTP. Every request goes to the loopback server."""

import json
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit import progress
from oddsaudit.errors import ServiceError
from oddsaudit.inputs.history.folder import MANIFEST
from oddsaudit.venues import client, histories, manifold, polymarket
from oddsaudit.venues.download import download
from tests.venues.server import Venues, stamp

BOTH = pytest.mark.parametrize("venue", ["polymarket", "manifold"])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(manifold, "PAGE", 50)
    with Venues(100) as venues:
        threading.Thread(target=venues.serve_forever, args=[0.01]).start()
        yield venues
        venues.released.set()
        venues.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    def run(venue="polymarket", name="download", **options):
        download(venue, tmp_path / name, **{"rate": 1e4, **options}, base_url=server.url)
        return tmp_path / name

    return run


def tables(folder):
    return [pd.read_parquet(folder / name) for name in ("markets.parquet", "prices.parquet")]


def ids(folder):
    return [int(id_.lstrip("q")) for id_ in tables(folder)[0].market]


def assert_same(folder, other):
    for table, expected in zip(tables(folder), tables(other), strict=True):
        pd.testing.assert_frame_equal(table, expected)


def command(server, venue, folder, *options):
    start = [sys.executable, "-c", "from oddsaudit.cli.main import main; main()"]
    return [*start, "fetch", venue, str(folder), "--base-url", server.url, "--rate", "1e4", *options]


@BOTH
def test_the_tables_hold_what_the_venue_has(server, fetch, venue):
    markets, prices = tables(folder := fetch(venue))
    silent = {"no price history": 3} if venue == "polymarket" else {}
    left_out = json.loads((folder / MANIFEST).read_text())["left_out"]
    assert left_out == {"settled 50-50": 5, "voided": 3, **silent}
    assert markets.market.nunique() == len(markets) == 100 - sum(left_out.values())
    for row in markets.itertuples():
        _, _, due, closed, payout, _, expected = server.markets[int(row.market.lstrip("q"))]
        assert (row.outcome, row.closed.timestamp()) == (payout, closed)
        if venue == "manifold" and closed <= due:
            assert row.scheduled is pd.NaT
        else:
            assert row.scheduled.timestamp() == due
        own = prices[prices.market == row.market]
        assert list(zip(own.time.map(pd.Timestamp.timestamp), own.price, strict=True)) == expected
    assert set(prices.volume.fillna(-1)) == {10 if venue == "manifold" else -1}
    assert sorted(path.name for path in folder.iterdir()) == ["markets.parquet", MANIFEST, "prices.parquet"]


def test_a_download_is_audited_with_no_options(fetch):
    markets = oa.read(folder := fetch())
    assert [(source.name, source.no_verdict) for source in markets.sources] == [
        ("30d", None),
        ("7d", None),
        ("1d", None),
    ]
    assert markets.provenance.dropped["voided"] == 3
    assert len(markets) + sum(markets.provenance.dropped.values()) == 100
    sports = np.array(markets.groups["category"].names)[markets.groups["category"].codes] == "sports"
    assert 0 < sports.sum() < len(markets)
    assert (markets.fee_rate == 0.05 * sports).all()
    assert (markets.fee_exponent[sports] == 2).all()
    assert np.bincount(markets.cluster).max() == 2
    assert set(markets.standalone) == {True, False}
    result = oa.audit(markets, n_resamples=100)
    assert result.to_dict()["verdict"]["inefficient"] is not None
    with pytest.raises(oa.InputError, match="is an input"):
        result.save(folder / MANIFEST)


def test_manifold_horizons_look_ahead_and_its_snapshots_do_not(fetch):
    markets = oa.read(fetch("manifold"))
    assert all(source.no_verdict for source in markets.sources)
    assert markets.snapshots.sources[0].no_verdict is None
    assert markets.groups["category"].names == ("science",)


def test_final_volume_rules_out_a_verdict(fetch):
    filtered = oa.read(fetch(name="large", min_volume=5000))
    afterwards = oa.read(fetch(name="all"), min_volume=5000)
    assert len(filtered) == len(afterwards) < 60
    for markets in (filtered, afterwards):
        assert all("final volume" in each.no_verdict for each in (*markets.sources, markets.paths))
        assert oa.audit(markets, n_resamples=100).to_dict()["verdict"]["inefficient"] is None


def test_volume_at_the_time_undoes_a_filter_on_final_volume(fetch):
    filtered = oa.read(fetch("manifold", "large", min_volume=100))
    afterwards = oa.read(fetch("manifold", "all"), min_volume=100)
    np.testing.assert_equal(filtered.paths.price, afterwards.paths.price)
    assert "final volume" not in (filtered.paths.no_verdict or "")


def test_date_filters_are_applied_and_recorded(server, fetch):
    dates = {"opened_from": "2025-02-01", "due_before": "2025-06-01"}
    folder = fetch(**dates)
    assert json.loads((folder / MANIFEST).read_text())["filters"] == dates
    assert set(ids(folder)) == {
        id_
        for id_, opened, due, _, payout, *_ in server.markets.values()
        if stamp(opened) >= "2025-02-01" and stamp(due) < "2025-06-01" and payout in (0, 1) and id_ % 99
    }


@pytest.mark.parametrize(("venue", "listing"), [("polymarket", 1000), ("polymarket", 30), ("manifold", 1000)])
def test_a_sample_depends_on_the_seed_and_not_on_outcome_or_volume(
    server, fetch, monkeypatch, venue, listing
):
    monkeypatch.setattr(polymarket, "LONGEST_LISTING", listing)
    first = ids(fetch(venue, "first", sample=20))
    assert any("&id=" in path for _, path in server.log) == (listing == 30)
    assert len(set(first)) == 20
    assert min(first) < 100 < 200 < max(first)
    assert set(ids(fetch(venue, "other", sample=20, seed=1))) != set(first)
    for id_, (*start, payout, volume, prices) in server.markets.items():
        server.markets[id_] = (*start, 1 - payout if payout in (0, 1) else payout, 10_000 - volume, prices)
    assert ids(fetch(venue, "flipped", sample=20)) == first


@BOTH
def test_passing_faults_change_nothing(server, fetch, venue):
    clean = fetch(venue, "clean", sample=10)
    server.faults.extend([(500, {}), None, "drop", "garbage", None, (503, {}), (429, {}), None] * 4)
    assert_same(fetch(venue, sample=10), clean)
    assert not server.faults


def test_pacing_backoff_and_retry_after(server, fetch, monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "FIRST_WAIT", 1)
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    monkeypatch.setattr(client.time, "monotonic", lambda: sum(pauses))
    server.faults.extend([(503, {}), (503, {}), (429, {"Retry-After": "45"})])
    fetch(sample=1, rate=4)
    assert list(filter(None, pauses))[:5] == [1, 2, 45, 0.25, 0.25]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([(503, {})] * 8, "failed 8 times"),
        ([(403, {})], "status 403"),
        ([(451, {})], "legal reasons.*country"),
        ([(302, {"Location": "/sign-in"})], "redirects.*/sign-in.*not followed"),
        ([(429, {"Retry-After": "7200"})], "120 minutes"),
        ([(200, {})], "API may have changed"),
    ],
)
def test_a_lasting_fault_stops_the_download_and_it_resumes(server, fetch, faults, message):
    server.faults.extend([None] * 5 + faults)
    with pytest.raises(ServiceError, match=message):
        fetch(sample=5)
    assert_same(fetch(sample=5), fetch(name="clean", sample=5))


@BOTH
def test_a_repeated_cursor_stops_the_download(server, fetch, venue):
    server.ignores_cursors = True
    with pytest.raises(ServiceError, match="twice"):
        fetch(venue, sample=5)
    assert len(server.log) == 2
    server.ignores_cursors = False
    assert len(ids(fetch(venue, sample=5))) == 5


@pytest.mark.parametrize(("venue", "requests"), [("polymarket", 2), ("polymarket", 20), ("manifold", 20)])
def test_resuming_after_a_kill(server, fetch, tmp_path, monkeypatch, venue, requests):
    monkeypatch.setattr(manifold, "PAGE", 1000)
    folder, arguments = tmp_path / "killed", command(server, venue, tmp_path / "killed", "--sample", "30")
    server.faults.extend([None] * requests + ["hang"])
    with subprocess.Popen(arguments) as process:
        try:
            assert server.hanging.wait(120)
            with pytest.raises(ServiceError, match="Another download"):
                fetch(venue, "killed", sample=30)
        finally:
            process.kill()
    with pytest.raises(oa.InputError, match=f"not finished.*oddsaudit fetch {venue} .* --sample 30"):
        oa.read(folder)
    resumed = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "holds 30 markets" in resumed.stdout
    silent = tuple(f"token_id={10**77 + 10 * id_}&" for id_ in server.markets if id_ % 99 == 0)
    asked = Counter(path for _, path in server.log if not any(token in path for token in silent))
    repeated = [path for path, count in asked.items() if count > 1]
    assert 1 <= len(repeated) <= 3  # only the requests of the step that was cut short
    assert_same(folder, fetch(venue, "clean", sample=30))


def left_out(folder):
    return json.loads((folder / MANIFEST).read_text())["left_out"]


@BOTH
def test_date_filters_are_sent(server, fetch, venue):
    found = ids(fetch(venue, opened_from="2025-05-01", opened_before="2025-06-01"))
    listings = [path for _, path in server.log if "keyset" in path or "search" in path]
    assert len(listings) == 1  # the whole list has three pages
    assert set(found) == {
        id_
        for id_, opened, _, _, payout, *_ in server.markets.values()
        if "2025-05" < stamp(opened) < "2025-06" and payout in (0, 1) and (id_ % 99 or venue == "manifold")
    }


@pytest.mark.parametrize("position", [0, 1, 2, 4, 5])
def test_an_empty_page_from_an_error_does_not_end_a_listing_or_a_history(server, fetch, position):
    clean = fetch("manifold", "clean", sample=8)
    server.faults.extend([None] * position + ["empty"] * 2)
    assert_same(fetch("manifold", sample=8), clean)


def test_a_listing_that_stays_empty_halfway_is_an_error(server, fetch):
    server.faults.extend([None] + ["empty"] * client.ATTEMPTS)
    with pytest.raises(ServiceError, match="empty page"):
        fetch("manifold")
    assert len(ids(fetch("manifold"))) == 92


def test_histories_that_are_refused_or_null_are_counted(server, fetch):
    server.histories = {3: (400, {}), 6: (404, {}), 9: (200, {"data": None, "pagination": None})}
    folder = fetch()
    assert (left_out(folder)[histories.REFUSED], left_out(folder)["no price history"]) == (2, 4)
    assert len(ids(folder)) == 86


def test_a_history_that_always_fails_is_left_out_on_resuming(server, fetch):
    server.histories = {3: (500, {})}
    with pytest.raises(ServiceError, match="failed 8 times"):
        fetch()
    assert left_out(fetch())[histories.FAILING] == 1


@pytest.mark.parametrize("answer", [(404, {}), (400, {}), (200, {"data": []})])
def test_a_venue_without_any_history_is_not_asked_without_end(server, fetch, monkeypatch, answer):
    monkeypatch.setattr(histories, "MOST_MISSES", 10)
    server.histories = dict.fromkeys(server.markets, answer)
    with pytest.raises(ServiceError, match="10 markets in a row"):
        fetch(sample=20)
    assert len(server.log) == 3 + 10
    server.histories = {}
    assert_same(fetch(sample=20), fetch(name="clean", sample=20))


def test_a_long_run_of_missing_histories_does_not_stop_a_venue_that_answers(server, fetch, monkeypatch):
    first, *middle, last = ids(fetch(name="clean"))
    monkeypatch.setattr(histories, "MOST_MISSES", 10)
    server.histories = dict.fromkeys(middle, (404, {}))
    assert ids(fetch()) == [first, last]


@pytest.mark.parametrize(("scheme", "message"), [("socks5", r"httpx\[socks\]"), ("socks4", "socks5://")])
def test_a_socks_proxy_gets_a_clear_message(server, fetch, monkeypatch, scheme, message):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", server.url.replace("http", scheme))
    with pytest.raises(ServiceError, match=message):
        fetch(sample=1)


def test_progress_and_a_finished_download(server, fetch):
    steps = []
    with progress.listening(lambda _, done, total: steps.append((done, total))):
        fetch(sample=3)
    assert steps[-1] == (2, 3)
    server.log.clear()
    fetch(sample=3)
    assert not server.log


def test_nothing_else_is_written_over(fetch, tmp_path):
    fetch(sample=3)
    with pytest.raises(oa.InputError, match=r"another download.*--sample 3"):
        fetch(sample=4)
    with pytest.raises(oa.InputError, match="new or empty"):
        fetch(name=".")


@pytest.mark.parametrize(
    ("manifest", "message"), [('{"version": 2}', "format 2.*Upgrade"), ("{", "damaged"), ("[1]", "damaged")]
)
def test_a_manifest_that_cannot_be_used(fetch, tmp_path, manifest, message):
    (tmp_path / MANIFEST).write_text(manifest)
    for attempt in (lambda: oa.read(tmp_path), lambda: fetch(name=".")):
        with pytest.raises(oa.InputError, match=message):
            attempt()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"venue": "kalshi"}, "polymarket, manifold"),
        ({"sample": 0}, "above 0"),
        ({"due_from": "03/04/2025"}, "not a date"),
        ({"opened_from": "2025-02-01", "opened_before": "2025-01-01"}, "earlier"),
        ({"venue": "manifold", "due_from": "2025-01-01"}, "select on the outcome"),
        ({"min_volume": 1e9}, "wider filters"),
    ],
)
def test_bad_options_leave_the_folder_free(fetch, options, message):
    with pytest.raises(oa.InputError, match=message):
        fetch(**options)
    assert len(ids(fetch(sample=1))) == 1
