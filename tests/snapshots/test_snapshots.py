"""Every output, word for word, on simulated data. `make snapshots` rewrites them; read the diff."""

import html
import json
import os
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import typer

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.cli.main import app, main
from oddsaudit.simulate.rivals import with_margin

EXPECTED = Path(__file__).with_name("expected")
DECIMAL = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?|-?\d+e[-+]\d+)")


def one_x_two():
    rng = np.random.default_rng(0)
    markets = with_margin(simulate.open_and_close(1500, news=0.2, rng=rng), "proportional")
    columns = {
        "date": markets.time.astype("datetime64[D]"),
        "league": rng.choice(["North", "South", "West"], 1500),
        "result": np.array(markets.labels)[markets.winner],
    }
    odds = {
        each.name: [f"{each.name}_{side}" for side in ("home", "draw", "away")] for each in markets.sources
    }
    for source in markets.sources:
        columns |= zip(
            odds[source.name], np.maximum(1 / source.quoted, 1.01).round(2).reshape(-1, 3).T, strict=True
        )
    table = {name: cells.astype(str).tolist() for name, cells in columns.items()}
    return oa.read(table, odds=odds, outcome="result", time="date", by="league")


def history():
    made = simulate.price_paths(200, days=40, reaction=1.5, bounce=0.005)
    return oa.read(made.table, history=made.prices, horizon="1d,7d", **made.columns)


def bets():
    rng = np.random.default_rng(0)
    chance = rng.uniform(0.3, 0.7, 400)
    return {
        "odds": (1.02 / chance).round(2),
        "stake": rng.choice([10, 20, 50], 400),
        "result": np.where(rng.random(400) < chance, "won", "lost"),
        "closing odds": (0.97 / chance).round(2),
        "closing other": (0.97 / (1 - chance)).round(2),
    }


MARKETS = {
    "1x2": one_x_two,
    "yes-no": lambda: simulate.contracts(simulate.polymarket_prices(), slope=1.4, groups=3, rng=1),
    "model": lambda: simulate.market_and_models(2000, insight=0.5),
    "leagues": lambda: simulate.leagues(300, seasons=5, slope=(1.0, 1.5)),
    "history": history,
}


@cache
def result(name):
    return oa.audit_bets(bets()) if name == "bets" else oa.audit(MARKETS[name](), n_resamples=100)


def visible(page):
    page = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.S)
    page = re.sub(r"\s*</t[dh]>\s*", " | ", page)
    lines = (line.strip() for line in re.sub(r"<[^>]+>", "", page.replace("</tr>", "\n")).splitlines())
    return html.unescape("\n".join(filter(None, lines)))


def outline(value, path=""):
    """A line for each object. A long list is cut to its length and its ends."""
    if isinstance(value, list):
        ends = {0: value[0], len(value) - 1: value[-1]} if value else {}
        value = {"length": len(value)} | (dict(enumerate(value)) if path.endswith("findings") else ends)
    plain = {key: each for key, each in value.items() if not isinstance(each, dict | list)}
    cells = (f"{key}={f'{each:.7g}' if isinstance(each, float) else each}" for key, each in plain.items())
    yield f"{path}: {', '.join(cells)}"
    for key, each in value.items():
        if key not in plain:
            yield from outline(each, f"{path}/{key}")


def check(name, text):
    file = EXPECTED / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(text + "\n", encoding="utf-8")
    found, expected = DECIMAL.split(text + "\n"), DECIMAL.split(file.read_text(encoding="utf-8"))
    assert found[::2] == expected[::2]
    # The last digits of a sum differ between processors.
    assert list(map(float, found[1::2])) == pytest.approx(list(map(float, expected[1::2])), 1e-5, 1e-9)


@pytest.mark.parametrize("name", [*MARKETS, "bets"])
def test_terminal(name):
    check(f"{name}-terminal", str(result(name)))


@pytest.mark.parametrize("name", [*MARKETS, "bets"])
def test_json(name):
    check(f"{name}-json", "\n".join(outline(json.loads(result(name).to_json()))))


@pytest.mark.parametrize("name", MARKETS)
def test_report(name):
    check(f"{name}-report", visible(result(name).to_html()))


@pytest.mark.parametrize("command", ["", *typer.main.get_command(app).commands])
def test_help(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    check(f"help-{command or 'oddsaudit'}", capsys.readouterr().out)
