"""Reading a scene's file."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from forum_bridge import lenient_toml
from forum_bridge.bridge.dependencies import MovesFile

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_WAIT = re.compile(r"(\d{1,6}(?:\.\d+)?) *(s|m|h|d|w)(?:ec(?:ond)?s?|in(?:ute)?s?|(?:ou)?rs?|ays?|eeks?)? *", re.I)
_STEP_KEYS = {"by": str, "post": str, "pm": str, "edit": int, "delete": int, "wait": str, "dice": list, "expect": dict}
_SCENE_KEYS: dict[str, type] = {"title": str, "after": str, "moves": str, "step": list}
_ACTIONS = ({"post"}, {"pm"}, {"edit", "post"}, {"delete"}, {"wait"})  # a step has one of these sets of keys
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}


class SceneError(Exception):
    """Names the file and the step at fault."""


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    by: str = ""
    post: str | None = None
    pm: str | None = None
    target: int | None = None  # the step that this one edits or deletes, counted from 0 over the whole scene
    wait: float | None = None
    dice: tuple[int, ...] = ()

    @property
    def seconds(self) -> float:
        """The time since the step before."""
        return 60 if self.wait is None else self.wait


@dataclass(frozen=True, slots=True)
class Scene:
    title: str
    steps: tuple[Step, ...]
    moves: tuple[MovesFile, ...] = ()


def _check_keys(table: dict[str, Any], kinds: dict[str, type], where: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            guess = get_close_matches(key.lower(), kinds, 1)
            raise SceneError(
                f"{where}: `{key}` is not known. "
                + (f"Did you mean `{guess[0]}`?" if guess else f"The keys are {', '.join(kinds)}.")
            )
        if type(value) is not kinds[key]:
            raise SceneError(f"{where}: `{key}` must be {_KINDS[kinds[key]]}.")


def load(
    path: Path, read: Callable[[Path], str] = lambda path: path.read_text("utf-8-sig"), within: tuple[Path, ...] = ()
) -> Scene:
    """Reads a scene, with the steps of its `after` file first. `within` has the files being read, to catch a cycle."""
    if path.resolve() in within:
        raise SceneError(f"{path}: `after` goes round in a circle.")
    try:
        content = lenient_toml.loads(read(path))
    except tomllib.TOMLDecodeError as error:
        raise SceneError(f"{path}: this is not TOML: {error}") from None
    _check_keys(content, _SCENE_KEYS, str(path))

    def beside(key: str) -> Path:
        if not (file := path.parent / str(content[key]).replace("\\", "/")).is_file():
            raise SceneError(f"{path}: `{key}` names {file}, which is not there.")
        return file

    before = load(beside("after"), read, (*within, path.resolve())) if "after" in content else Scene("", ())
    steps = list(before.steps)
    deleted: set[int] = set()
    for number, table in enumerate(content.get("step", []), 1):
        steps.append(_step(table, f"{path}, step {number}", steps, len(before.steps), deleted))
    if not steps:
        raise SceneError(f"{path}: there are no steps. Each starts with a line [[step]].")
    moves = [(str(beside("moves")), read(beside("moves")))] if "moves" in content else []
    return Scene(content.get("title", path.stem), tuple(steps), (*before.moves, *moves))


def _step(table: Any, label: str, earlier: list[Step], offset: int, deleted: set[int]) -> Step:
    """Reads one step. `offset` is how many steps came from the `after` file. A deletion is added to `deleted`."""
    if not isinstance(table, dict):
        raise SceneError(f"{label}: each step starts with a line [[step]].")
    _check_keys(table, _STEP_KEYS, label)
    if set().union(*_ACTIONS) & table.keys() not in _ACTIONS:
        raise SceneError(f"{label}: a step has one of post, pm, edit with post, delete and wait.")
    dice = tuple(table.get("dice", ()))
    if not all(type(die) is int and die >= 1 for die in dice):
        raise SceneError(f"{label}: `dice` must be whole numbers from 1, like [4, 5].")
    if "wait" in table:
        text = table["wait"].strip()
        if not text or _WAIT.sub("", text):
            raise SceneError(f'{label}: `wait` must be like "49h", "30m" or "2d".')
        return Step(label, wait=sum(float(amount) * _SECONDS[unit.lower()] for amount, unit in _WAIT.findall(text)))
    step = Step(label, table.get("by", "").strip(), table.get("post"), table.get("pm"), dice=dice)
    if (number := table.get("edit", table.get("delete"))) is not None:
        target = offset + number - 1
        if not offset <= target < len(earlier) or earlier[target].wait is not None:
            raise SceneError(f"{label}: step {number} is not an earlier post or message in this file.")
        if (original := earlier[target].target) is not None:  # that step is itself an edit
            target = original
        if target in deleted:
            raise SceneError(f"{label}: the post of step {number} has been deleted.")
        if step.post is None:
            deleted.add(target)
        step = replace(step, by=step.by or earlier[target].by, target=target)
    if not step.by or step.by.casefold() == "referee":
        raise SceneError(f"{label}: `by` must name the account that writes it, which can't be Referee.")
    return step
