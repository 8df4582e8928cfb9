"""The folder that an evaluation writes: `results.json`, the table in three forms, and figures."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from data_pipeline.formats import scene_name
from data_pipeline.output import claim_folder, write_record, write_text
from lfnets.evaluation.tables import Table
from lfnets.evaluation.versions import versions


class ReportFolder:
    def __init__(self, path: Path, protocol: str, others: Iterable[str]) -> None:
        """Checks that these names, and the usual ones, are free or ours. Writes nothing."""
        self._path, self._protocol = path, protocol
        self._tables = [f"{protocol}.{form}" for form in ("md", "csv", "tex")]
        claim_folder(path / "results.json", "evaluation", [*self._tables, *others])

    def record(self, details: dict[str, Any]) -> None:
        record = {"protocol": self._protocol, "versions": versions(), **details}
        write_record(self._path / "results.json", "evaluation", record)

    def table(self, table: Table, notes: Iterable[str]) -> str:
        """Returns the Markdown."""
        markdown = table.markdown() + "".join(f"\n{note}\n" for note in notes)
        for name, text in zip(self._tables, (markdown, table.csv(), table.latex()), strict=True):
            write_text(self._path / name, text)
        return markdown


def scene_names(paths: Sequence[Path]) -> list[str]:
    """Short, unless two would be alike."""
    names = list(map(scene_name, paths))
    return names if len(set(names)) == len(names) else list(map(str, paths))


def file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "_", text)[-100:].strip("_")
