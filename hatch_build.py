"""Packaging. A checkout has three top-level packages; the wheel nests two of them in `lfnets`.

A user's own `models/` folder therefore cannot collide with ours. For this to work, import from
those two as `from models.x import y`, never as `import models.x`.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

NESTED = ("data_pipeline", "models")
# An import statement, or a module's name in the table of lazy exports.
MODULE_NAME = re.compile(rf'(from (?=(?:{"|".join(NESTED)})\S* import )|"(?=data_pipeline\.))')


class Requirements(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        lines = Path(self.root, "requirements.txt").read_text(encoding="utf-8").splitlines()
        metadata["dependencies"] = [line for line in lines if line and not line.startswith("#")]


class NestPackages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._stage = TemporaryDirectory()
        for package in ("lfnets", *NESTED):
            inside = Path("lfnets" if package in NESTED else "")
            for source in Path(self.root, package).rglob("*"):
                name = inside / source.relative_to(self.root)
                if source.suffix == ".py":
                    text = MODULE_NAME.sub(r"\1lfnets.", source.read_text(encoding="utf-8"))
                    copy = Path(self._stage.name, name)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(text.encode())
                    build_data["force_include"][str(copy)] = name.as_posix()
                elif source.suffix in (".keras", ".md", ".typed", ".html", ".js"):
                    build_data["force_include"][str(source)] = name.as_posix()
