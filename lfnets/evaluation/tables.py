"""A table of results as Markdown, CSV and LaTeX. Scene and model names stay text in each."""

import csv
import io
import re
from dataclasses import dataclass

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, these two would be read as part of the line break
    "*": "{*}",
}


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # those after these hold numbers

    def markdown(self) -> str:
        # An underscore within a word is never markup.
        special = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
        cells = [[special.sub(r"\\\g<0>", cell) for cell in row] for row in self._lines()]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        numeric = [index >= self.text_columns for index in range(len(widths))]
        cells.insert(1, ["-" * (w - n) + ":" * n for w, n in zip(widths, numeric, strict=True)])
        padded = (
            [f"{c:{'>' if n else '<'}{w}}" for c, w, n in zip(row, widths, numeric, strict=True)]
            for row in cells
        )
        return "".join(f"| {' | '.join(row)} |\n" for row in padded)

    def csv(self) -> str:
        text = io.StringIO()
        for row in self._lines():
            # A spreadsheet would run a name that starts like a formula.
            names = [re.sub(r"^(?=[=+\-@])", "'", cell) for cell in row[: self.text_columns]]
            csv.writer(text).writerow(names + row[self.text_columns :])
        return text.getvalue()

    def latex(self) -> str:
        escapes = str.maketrans(_LATEX)
        header, *rows = (
            " & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in self._lines()
        )
        columns = ("l" * self.text_columns).ljust(len(self.header), "r")
        lines = [rf"\begin{{tabular}}{{{columns}}}", header, r"\hline", *rows, r"\end{tabular}"]
        return "\n".join(lines) + "\n"

    def _lines(self) -> list[list[str]]:
        return [[" ".join(cell.split()) for cell in row] for row in (self.header, *self.rows)]
