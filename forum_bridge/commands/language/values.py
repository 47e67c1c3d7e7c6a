"""Names and numbers, checked against their limits."""

import re

from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, LONGEST_NAME, Refusal


def checked_name(name: str) -> str:
    if len(names.unquoted(name)) > LONGEST_NAME:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters, and “{name[:20]}…” has more.")
    if not names.key(name).strip(" ,;:.!?+-()'"):
        raise Refusal("A name needs a letter or a digit in it.")
    return name


def account_name(typed: str) -> str:
    """An account's name goes to the forum as it is, so quotes and a mention's @ come off."""
    return names.unquoted(checked_name(typed.removeprefix("@")))


def entry_number(text: str) -> int:
    return number(text.lstrip("#"), "An entry's number", 0, 10**8)


def number(text: str, what: str, low: int = 0, high: int = LARGEST_NUMBER, source: str = "") -> int:
    """`source` is the whole command, for a corrected line."""
    digits = text.replace(" ", "")
    if not digits.lstrip("+-").isdecimal():
        whole = re.match(r"[+-]? ?\d*", text)
        line = source.replace(text, whole[0], 1) if whole and source else None
        raise Refusal(f"{what} is a whole number, and {digits[:12]} is not.", line, example=True)
    value = int(digits) if len(digits) < 12 else (low - 1 if digits[0] == "-" else high + 1)
    if low <= value <= high:
        return value
    nearest = max(low, min(high, value))
    put = f"{nearest:+d}" if digits[0] in "+-" and low < 0 else str(nearest)
    # The last place, since an entry's number or a name with the same digits comes before an amount.
    places = list(re.finditer(rf"(?<!\d){re.escape(text)}(?!\d)", source))
    line = source[: places[-1].start()] + put + source[places[-1].end() :] if places else None
    span = f"{names.signed(low)} to {names.signed(high)}" if low < 0 else f"{low} to {high}"
    raise Refusal(f"{what} goes from {span}, and {digits[:12]} is past that limit.", line, example=True)
