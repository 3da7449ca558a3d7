"""Small tables as people save them: labels, manifests, prompts, the policy."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from child_behavior.errors import InputError
from child_behavior.files import replacing

DELIMITERS = ",;\t|"
MAX_LINE_CHARACTERS = 65_536
MAX_LINES_ABOVE_HEADER = 200
UNWRITTEN = ("\0", "\N{REPLACEMENT CHARACTER}")  # how a disk's or a flash card's blank space reads
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, slots=True)
class Row:
    """One row, which knows where it stands so that an error can say so."""

    path: Path
    line: int
    cells: dict[str, str]  # by `column_key`
    delimiter: str

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")

    def text(self, column: str) -> str:
        """The cell, or "" if it or its column is missing."""
        cell = self.cells.get(column_key(column), "")
        return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell

    def required(self, column: str) -> str:
        if not self.text(column):
            raise self.error(f"'{column}' is empty; fill it in.")
        return self.text(column)

    def number(self, column: str) -> float:
        cell = self.required(column)
        ambiguous = self.delimiter == "," and _THOUSANDS.fullmatch(cell)
        if _NUMBER.fullmatch(cell) and not ambiguous:
            value = float(cell.replace(",", "."))
            if math.isfinite(value):
                return value
        raise self.error(f"'{column}' is '{cell}'; write a plain number, such as 1234.5.")

    def optional_number(self, column: str) -> float | None:
        return self.number(column) if self.text(column) else None


def column_key(name: str) -> str:
    """A column's name without its letter case and spacing."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def read_lines(path: Path, *, from_a_logger: bool = False) -> Iterator[str]:
    """A logger's garbled byte spoils only its line, and its lines end where the power did."""
    errors = "replace" if from_a_logger else "strict"
    try:
        with path.open(encoding="utf-8-sig", errors=errors, newline="") as file:
            lines = iter(partial(file.readline, MAX_LINE_CHARACTERS), "")
            for number, line in enumerate(lines, 1):
                if line[-1] in UNWRITTEN and from_a_logger:
                    yield line
                    return
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, line {number}: longer than the limit of "
                        f"{MAX_LINE_CHARACTERS} characters. Is this a table?"
                    )
                yield line
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The filled rows below the first line that names all of `columns`."""
    above, delimiter, header = _find_header(path, columns)
    lines = islice(read_lines(path), above + 1, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            line = above + 1 + reader.line_num
            row = Row(path, line, dict(zip(header, cells, strict=False)), delimiter)
            if any(cells[len(header) :]):
                raise row.error(f"more cells than the header has. Quote text with '{delimiter}'.")
            if any(cells) and [column_key(cell) for cell in cells] != header:
                rows.append(row)
    except csv.Error as error:
        line = above + 1 + reader.line_num
        raise InputError(f"{path}, line {line}: {error}. Check the quotation marks.") from None
    return rows


def opening_words(path: Path) -> set[str]:
    """The cells among which the header must be, which tell one layout from another."""
    opening = "".join(islice(read_lines(path), MAX_LINES_ABOVE_HEADER))
    return set(map(column_key, re.split(f'[{DELIMITERS}"\r\n]', opening)))


def _find_header(path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    missing = list(columns)
    for above, line in enumerate(islice(read_lines(path), MAX_LINES_ABOVE_HEADER)):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [column_key(cell) for cell in cells]
            absent = [column for column in columns if column_key(column) not in header]
            if not absent:
                if twice := [key for key in header if key and header.count(key) > 1]:
                    raise InputError(f"{path}: two columns are named '{twice[0]}'; rename one.")
                return above, delimiter, header
            missing = min(missing, absent, key=len)
    raise InputError(
        f"{path}: no column named {', '.join(missing)}. The header needs {', '.join(columns)}."
    )


def as_text(cell: str) -> str:
    """A text cell that a spreadsheet does not run as a formula. `Row.text` undoes it."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV whole or not at all. Strings stay text, so pass numbers as numbers."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
