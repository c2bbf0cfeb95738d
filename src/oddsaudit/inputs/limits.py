"""Limits well above real use. Input past one is refused before it can use up time or memory."""

COLUMNS = 10_000
HEADER_ROW = 500
CELL_LENGTH = 131_072  # the default of the `csv` module, which enforces it
LINE_LENGTH = 4_000_000
TEXT_BYTES = 4_000_000_000
UNPACKED_BYTES = 200_000_000
UNPACKED_RATIO = 100  # a packed file may exceed one of these two, but not both
WORKBOOK_BYTES = 500_000_000  # once unzipped
WORKBOOK_CELLS = 50_000_000  # from A1 to the furthest row and column in use
OUTCOMES = 1_000
GROUPS = 10_000
SOURCES = 200
TEAM = 12  # forecasters. With more, the audit of a tournament's export is of the crowd
SOURCE_CELLS = 125_000_000  # numbers, past which a long table's forecasters get no source each
