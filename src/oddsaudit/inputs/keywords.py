"""The keywords of `read`: the names, pairs and sources that their values spell."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import did_you_mean, flag, listed, shown, tidy
from oddsaudit.options.table import Options as Options
from oddsaudit.options.table import refuse_any as refuse_any
from oddsaudit.options.values import Names as Names

type IsColumn = Callable[[str], bool]


@dataclass(frozen=True)
class Spec:
    """A source as the user, or a guess, named it."""

    name: str
    kind: str
    """The keyword: prob or odds."""
    columns: tuple[str, ...]
    bids: tuple[str, ...] = ()
    """The bid or the lay odds beside each column, which is then an ask or back odds."""
    no_price: str | None = None
    """The column with the price of No, beside one with the price of Yes."""

    @property
    def every_column(self) -> tuple[str, ...]:
        return (*self.columns, *self.bids, *filter(None, [self.no_price]))

    def __str__(self) -> str:
        columns = ",".join(self.columns)
        return columns if self.name == self.columns[0] else f"{self.name}={columns}"


@contextmanager
def explaining_lists(options: Options) -> Iterator[None]:
    """`odds=["H", "D", "A"]` is three sources, where one was probably meant. Say so if it goes wrong."""
    try:
        yield
    except InputError as error:
        for kind in ("odds", "prob"):
            items = [] if isinstance(options.get(kind), Mapping) else _each(options.get(kind, ()))
            about_shape = error.option in (kind, "labels", "outcome") and len(items) > 1
            if about_shape and all(isinstance(item, str) and not {*",="} & {*item} for item in items):
                advice = (
                    f"Each item of {flag(kind)} is a source. For one source, give {shown(','.join(items))}."
                )
                raise InputError(f"{error} {advice}", option=error.option) from None
        raise


def names(options: Options, option: str, is_column: IsColumn = lambda _: False) -> list[str]:
    """An option's names, split at commas unless a column has one in its name."""
    return _split(options.get(option, ()), option, is_column)


def is_independent(options: Options, is_column: IsColumn) -> bool:
    """Whether the user vouches, with `cluster="none"`, that no rows depend on each other."""
    return [name.lower() for name in names(options, "cluster")] == ["none"] and not is_column("none")


def one_name(options: Options, option: str, is_column: IsColumn) -> str | None:
    found = names(options, option, is_column)
    if len(found) > 1:
        raise InputError(f"{flag(option)} takes one column, not {listed(found)}.", option=option)
    return found[0] if found else None


def pairs(options: Options, option: str, is_column: IsColumn) -> list[tuple[str, str]]:
    """`COL` or `LEFT=RIGHT`, as (left, right)."""
    if isinstance(given := options.get(option), Mapping):
        return [(str(left), str(right)) for left, right in given.items()]
    named = (_named(name, is_column) for name in names(options, option, is_column))
    return [(left or right, right) for left, right in named]


def specs(options: Options, is_column: IsColumn) -> list[Spec]:
    """The sources of `odds` and `prob`, earliest first."""
    found: list[Spec] = []
    for kind in (option for option in options if option in ("prob", "odds")):
        for name, given in _items(options.get(kind, ()), is_column):
            columns = tuple(_split(given, kind, is_column))
            if len(set(columns)) < len(columns) or not 0 < len(columns) <= limits.OUTCOMES:
                raise InputError(
                    f"{flag(kind)} needs from 1 to {limits.OUTCOMES:,} different columns for each source, "
                    f"not {listed(columns) or 'none'}.",
                    option=kind,
                )
            if any(spec.name == (name or columns[0]) for spec in found):
                raise InputError(
                    f"Two sources are named {shown(name or columns[0])}. Name each one: NAME=COLUMN.",
                    option=kind,
                )
            found.append(Spec(name or columns[0], kind, columns))
            check_source_count(len(found), kind)
    return found


def named_lists(options: Options, option: str, is_column: IsColumn) -> list[tuple[str, tuple[str, ...]]]:
    """Each `[NAME=]COL[,COL...]` of an option. The name is empty where none is given."""
    items = _items(options.get(option, ()), is_column)
    return [(name, tuple(_split(given, option, is_column))) for name, given in items]


def per_source(options: Options, option: str, sources: Sequence[str]) -> dict[str, str | None]:
    """The value of `unit` or `odds_format` for each of the sources that it can apply to."""
    given = options.get(option, ())
    values = dict(_items(given if isinstance(given, Mapping) else names(options, option), lambda _: False))
    if values and not sources:
        needed = "--prob" if option == "unit" else "--odds"
        raise InputError(f"{flag(option)} applies only to the columns of {needed}.", option=option)
    known(filter(None, values), sources, option)
    return {name: values.get(name, values.get("")) for name in sources}


def known(asked: Iterable[str], sources: Sequence[str], option: str) -> list[str]:
    """Refuse a name that is not one of the sources."""
    typed = {
        tidy(name): name for name in sources
    }  # a name with a curly quote may be asked for with a straight one
    found = [name if name in sources else typed.get(tidy(name), name) for name in asked]
    for name in found:
        if name not in sources:
            raise InputError(
                f"{flag(option)} names {shown(name)}, which is not a source here.{did_you_mean(name, sources)} "
                f"The sources are {listed(sources, 60) or 'none'}.",
                option=option,
            )
    return found


def check_source_count(count: int, option: str) -> None:
    if count > limits.SOURCES:
        raise InputError(
            f"{flag(option)} gives more than {limits.SOURCES} sources. Use fewer.", option=option
        )


def _items(given: Any, is_column: IsColumn) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return [(str(name), value) for name, value in given.items()]
    return [_named(item, is_column) if isinstance(item, str) else ("", item) for item in _each(given)]


def _named(text: str, is_column: IsColumn) -> tuple[str, str]:
    name, equals, rest = text.partition("=")
    if not equals or all(map(is_column, text.split(","))) or is_column(text):
        return "", text
    return name.strip(), rest.strip()


def _split(given: Any, option: str, is_column: IsColumn) -> list[str]:
    texts = [str(item) for item in _each(given)]
    found = [name.strip() for text in texts for name in ([text] if is_column(text) else text.split(","))]
    if not all(found):
        raise InputError(f"{flag(option)} has an empty name in {shown(','.join(texts))}.", option=option)
    return found


def _each(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
