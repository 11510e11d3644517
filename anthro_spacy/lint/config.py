"""The settings: `[tool.anthro.lint]` in the nearest pyproject.toml, under the command's flags."""

import os
import tomllib
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import AnthroError

SECTION = "[tool.anthro.lint]"


@dataclass(frozen=True)
class LintConfig:
    allow: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    ignore_terms: tuple[str, ...] = ()
    min_score: float = 0.0
    include_quoted: bool = False
    include_negated: bool = False
    include_unconfirmed: bool = False


_DEFAULTS = {field.name.replace("_", "-"): field.default for field in fields(LintConfig)}


class Configs:
    """Gives each file its settings. `flags` add to a list and replace any other value."""

    def __init__(self, flags: dict[str, Any]) -> None:
        self._flags = {
            name: _checked(name.replace("_", "-"), value, "The command line")
            for name, value in flags.items()
            if value is not None
        }
        self._by_folder: dict[Path, LintConfig | None] = {}
        self._by_file: dict[str, LintConfig] = {}

    def for_file(self, path: str) -> LintConfig:
        """With no settings above the file, or for standard input, the working folder's apply."""
        if path not in self._by_file:
            self._by_file[path] = self._with_flags(path)
        return self._by_file[path]

    def _with_flags(self, path: str) -> LintConfig:
        own = self._nearest(Path(os.path.abspath(path))) if os.path.exists(path) else None
        config = own or self._nearest(Path.cwd()) or LintConfig()
        flags: dict[str, Any] = {
            name: getattr(config, name) + value if isinstance(value, tuple) else value
            for name, value in self._flags.items()
        }
        return replace(config, **flags)

    def _nearest(self, path: Path) -> LintConfig | None:
        for folder in (path, *path.parents):
            if folder not in self._by_folder:
                self._by_folder[folder] = _read(folder / "pyproject.toml")
            if config := self._by_folder[folder]:
                return config
        return None


def _read(file: Path) -> LintConfig | None:
    """None if there is no such file, or if it has no section of ours."""
    if not os.path.isfile(file):
        return None
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise AnthroError(f"{file}: this is not valid TOML: {error}.") from None
    if not isinstance(tools, dict) or "anthro" not in tools:
        return None
    ours = tools["anthro"]
    if not isinstance(ours, dict) or set(ours) != {"lint"} or not isinstance(ours["lint"], dict):
        raise AnthroError(f"{file}: the settings belong in one table, {SECTION}.")
    place = f"{file}: {SECTION}"
    return LintConfig(
        **{
            key.replace("-", "_"): _checked(key, value, place)
            for key, value in ours["lint"].items()
        }
    )


def _checked(key: str, value: Any, place: str) -> Any:
    default = _DEFAULTS.get(key.replace("_", "-"))
    if default is None:
        close = get_close_matches(key, _DEFAULTS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"Settings: {', '.join(_DEFAULTS)}."
        raise AnthroError(f"{place} has no setting '{key}'. {hint}")
    if isinstance(default, tuple):
        if isinstance(value, list) and all(_holds_a_word(item) for item in value):
            return tuple(value)
        wanted = 'a list of words or phrases, such as ["learn", "virtual assistant"]'
    elif isinstance(default, bool):
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    else:
        if type(value) in (int, float) and 0 <= value <= 1:
            return value
        wanted = "a number from 0 to 1"
    raise AnthroError(f"{place} sets {key} to {value!r}. Give {wanted}.")


def _holds_a_word(item: Any) -> bool:
    return isinstance(item, str) and any(character.isalnum() for character in item)
