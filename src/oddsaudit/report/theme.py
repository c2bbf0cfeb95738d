"""The look of the charts. The series colours are Okabe and Ito's, which suit colour-blind readers."""

BLUE, RED, GREEN, PURPLE, ORANGE, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
INK, MUTED, GRID, SHADE = "#1c2430", "#5c6675", "#e6e9ee", "#aab3c0"

SERIES = (BLUE, RED, GREEN, PURPLE, ORANGE, SKY)
SHAPES = ("circle", "diamond", "square", "triangle-up", "triangle-down", "cross")
ON_DARK = {
    BLUE: "#5fb0ea",
    RED: "#f58c45",
    SKY: "#c4e5fa",
    INK: "#e6e9ee",
    MUTED: "#a3adbb",
    GRID: "#2a313c",
    SHADE: "#66717f",
}
"""The page's style sheet swaps these, so that a change of scheme, or printing, needs no redrawing."""

_LABELS = {"labelColor": MUTED, "labelFontSize": 12, "titleColor": MUTED, "titleFontSize": 12}
CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": BLUE},
    "rule": {"color": BLUE},
    "text": {"color": INK, "fontSize": 12},
    "range": {"category": SERIES, "symbol": SHAPES},
    "axis": {
        **_LABELS,
        "titleFontWeight": "normal",
        "titlePadding": 10,
        "labelPadding": 6,
        "gridColor": GRID,
        "domain": False,
        "ticks": False,
    },
    "legend": {**_LABELS, "orient": "top", "title": None, "offset": 8, "labelLimit": 300, "symbolOpacity": 1},
    "title": {"anchor": "start", "color": INK, "subtitleColor": MUTED, "subtitleFontSize": 11, "offset": 12},
}
