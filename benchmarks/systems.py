"""The search of systems against a pandas loop over the same rules, and against a plain audit.

python benchmarks/systems.py FOLDER_OF_FOOTBALL_DATA [--sample N]
"""

import argparse
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from timing import best_times, duration, environment, table_head, table_row

import oddsaudit as oa
from oddsaudit.analyses.money.named_sources import latest_market
from oddsaudit.analyses.systems.features import Named, features, priors, searched_columns
from oddsaudit.analyses.systems.study import Menu
from oddsaudit.stats.money.rule_grid import Grid
from oddsaudit.stats.money.rule_search import Search


def pandas_seconds(markets, sample):
    """The time to count and total every rule that the search tries, from a random `sample` of them or from all.

    The frame is ready, and its names are categories, which compare fastest. Each total is checked.
    """
    source = latest_market(markets)
    menu = Menu.of(markets, source, None)
    found = features(markets, source, menu.outcomes, searched_columns(markets))
    grid, profits = Grid.of([feature.axis for feature in found]), menu.ledger.offers.profits
    frame = pd.DataFrame({"profit": profits})
    for feature in found:
        if isinstance(feature, Named):
            frame[feature.name] = pd.Categorical.from_codes(feature.codes, [*feature.names, "unknown"])
        else:
            frame[feature.name] = feature.values
    rules = []
    for each in Search.of(grid, priors(found), menu.ledger.offers).families:
        totals = each.family.totals(grid.by_cell(profits))
        rules += [(each.family.spans(rule), totals.flat[rule]) for rule in each.rules]
    chosen = np.random.default_rng(0).permutation(len(rules))[:sample]
    start = time.perf_counter()
    for spans, expected in map(rules.__getitem__, chosen):
        mask = True
        for place, first, end in spans:
            feature, column = found[place], frame[found[place].name]
            if isinstance(feature, Named):
                mask = mask & (column == feature.names[first])
            else:
                edges = [-np.inf, *feature.edges, np.inf]
                mask = mask & column.between(edges[first], edges[end], inclusive="left")
        _, total = len(bets := frame["profit"][mask]), bets.sum()
        if abs(total - expected) > 1e-6:
            sys.exit(f"pandas gives {total} for {spans}, and the search {expected}.")
    return (time.perf_counter() - start) * len(rules) / len(chosen)


def command(*words):
    return lambda: subprocess.run(
        [sys.executable, "-c", "from oddsaudit.cli.main import run; run()", *words],
        check=True,
        capture_output=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--sample", type=int, help="Time pandas on this many of the rules, and scale it up.")
    arguments = parser.parse_args()
    markets = oa.read(arguments.folder)
    tried = oa.systems(markets).tried
    search, audit = best_times(lambda: oa.systems(markets), lambda: oa.audit(markets), turns=3)
    commands = best_times(command("systems", arguments.folder), command("audit", arguments.folder), turns=3)
    loop = pandas_seconds(markets, arguments.sample)
    print(f"{tried:,} rules on {len(markets):,} matches. {environment(['numpy', 'pandas'])}\n")
    print(table_head("Systems", "Time", "Against", "Its time", "Times as fast", "Target"))
    for name, own, rival, theirs, target in (
        ("`oa.systems`, with holdout and replays", search, "a pandas loop, totals only", loop, "100"),
        ("`oa.systems`", search, "`oa.audit`", audit, "0.5"),
        ("`oddsaudit systems`", commands[0], "`oddsaudit audit`", commands[1], "0.5"),
    ):
        print(table_row(name, duration(own), rival, duration(theirs), f"{theirs / own:.3g}", target))


if __name__ == "__main__":
    main()
