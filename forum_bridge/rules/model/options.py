"""Finding which of a move's options is meant."""

import re
from collections.abc import Sequence

from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option, typed
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal

_WORD = re.compile(r"[+-]?\d+|[^\W\d]+")


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - {"the"}


def find(text: str, options: Sequence[Option]) -> Option | None:
    """The option with this name, number or alias. Failing that, the only option whose name contains all these words."""
    for number, option in enumerate(options, 1):
        if text in (option.name, str(number)):
            return option
    said = _words(text)
    fits = [option for option in options if any(said == _words(each) for each in (option.name, *option.aliases))]
    fits = fits or [option for option in options if said < _words(option.name)]
    return fits[0] if said and len(fits) == 1 else None


def option_named(text: str, options: Sequence[Option]) -> Option:
    if option := find(text, options):
        return option
    if not options:
        raise Refusal("There is nothing to pick here.")
    cause = f"“{text[:60]}” names none of the options: {menu(options)}."
    raise Refusal(cause, swap=(text, options[0].name), example=True)


def options_picked(choices: Sequence[Choice], options: Sequence[Option]) -> list[Option]:
    """The options that the choices name, each once. Refuses if there are none."""
    if not choices:
        raise Refusal(f"Pick one of {listed((option.name for option in options), 'or')}.")
    return list(dict.fromkeys(option_named(choice.words, options) for choice in choices))


def choice_of(option: Option, options: Sequence[Option], ally: str | None = None, enemy: str | None = None) -> Choice:
    """The `Choice` that picks this option, for a suggested command. It has an ally or enemy only if one is needed."""
    return Choice(typed(option, options), ally if option.needs_ally else None, enemy if option.needs_enemy else None)


def menu(options: Sequence[Option]) -> str:
    return ", ".join(f"{number} {option.name}" for number, option in enumerate(options, 1))


def is_pick_from(choices: Sequence[Choice], options: Sequence[Option]) -> bool:
    """Whether every choice names one of the options, and gives an ally or enemy only if that option needs one."""
    for choice in choices:
        option = find(choice.words, options)
        if not option or (choice.ally and not option.needs_ally) or (choice.enemy and not option.needs_enemy):
            return False
    return bool(choices)
