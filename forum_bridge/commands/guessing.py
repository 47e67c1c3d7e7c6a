"""What to offer for text that is no command. Nothing here runs."""

from forum_bridge.commands import phrases
from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.writing import spell
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import menu, options_named, reading
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_SHORT = 8  # words: anything longer that is no command is taken for talk
_DEALS = english.words("does deals inflicts has carries")  # the one who is named may be its source
_MAY_HEAL = english.words("back heal heals healed recover recovers remove erase restore off patch patches")


class NotACommand(Refusal):
    """Nothing like a command: in a private message, that is only talk."""


def unknown(words: Words) -> Refusal:
    vocabulary, verb = words.vocabulary, words.fork(words.at)
    while verb.skip(english.FILLER - {"go"}) and verb.take_known():
        pass
    is_short = len(words) <= _SHORT
    guess = _by_game_words(words) or _by_hint(verb) or _by_slip(verb, is_first=verb.at == words.at)
    if guess := guess or (_near_an_option(words) if is_short and vocabulary.open else None):
        return guess
    could = f"It could be a pick ({menu(vocabulary.open[0])[:150]}), or" if vocabulary.open else "It should be"
    cause = f"I find no move or command in “{words.rest()[:40]}”. {could} a move's name, then whom it is against."
    return NotACommand(cause, c.Show("moves"), example=True)


def _names_in(words: Words) -> list[str]:
    rest, found = words.fork(0), []
    while rest.next:
        if name := rest.take_known() or rest.owner():
            found.append(name)
        else:
            rest.at += 1
    return found


def _by_game_words(words: Words) -> Refusal | None:
    """One amount of one thing, amid story: "Keeler falls off the roof, 3-harm". The story is left out."""
    vocabulary = words.vocabulary
    said = [part for word in words.lower for part in word.lstrip("+").replace("harm", " harm").split()]
    said = [str(english.NUMBERS.get(word, word)).rstrip("-") for word in said]
    counts = [(word, unit) for word, unit in zip(said, [*said[1:], ""], strict=True) if any(map(str.isdecimal, word))]
    named = _names_in(words)
    if len(counts) != 1 or not counts[0][0].isdecimal() or len(named) > 1 or not english.UNSURE.isdisjoint(said):
        return None
    (amount, unit), whom = counts[0], "".join(map(spell, named))
    if unit == "harm" and vocabulary.by_mc and whom and _DEALS.isdisjoint(said):
        blow = f"harm {whom} {amount} ap" if "ap" in said else f"harm {whom} {amount}"
        lines = [blow] if _MAY_HEAL.isdisjoint(said) else [f"heal {whom} {amount}", blow]
    elif unit == "harm" and not vocabulary.by_mc and all(map(vocabulary.is_own, named)) and "-harm" not in words.text:
        lines = [f"take {amount} harm", f"sheet: harm {amount}"]
    elif unit in vocabulary.counters and (vocabulary.by_mc or all(map(vocabulary.is_own, named))):
        lines = [f"{f'as {whom}, ' if whom else ''}mark {unit} {sign}{amount}" for sign in "+-"]
    elif vocabulary.by_mc and whom and words.find(("forward", "next roll")) and f"+{amount}" in words.lower:
        lines = [f"give {whom} +{amount} forward"]
    else:
        return None
    return NotACommand("I understood only part of that.", lines[0], others=lines[1:])


def _by_hint(verb: Words) -> Refusal | None:
    """An everyday verb such as "shoot" names no one move. The rulebook says which it may mean."""
    rulebook, root = verb.vocabulary.rulebook, stem(verb.next)
    moves = [name for name, verbs in rulebook.game.hints.items() if name in rulebook.moves and root in map(stem, verbs)]
    if not moves:
        return None
    first, *others = (verb.without(verb.at, verb.at + 1, name) for name in moves)
    is_plain = english.UNSURE.isdisjoint(verb.lower) and not any(
        form.move for at in range(verb.at + 1, len(verb)) for form, _ in phrases.match(verb, at)
    )
    cause = f"“{verb.slice(verb.at, verb.at + 1)}” is not the name of a move. Which do you make?"
    has_target = not verb.peek(1) or verb.at_known(1) or verb.at_known(2)
    return NotACommand(cause, first, others=others, example=not (is_plain and has_target))


def _by_slip(verb: Words, is_first: bool) -> Refusal | None:
    if not (verb.next and (slip := phrases.misspelt(verb, verb.at))):
        return None
    form, end, _ = slip
    typed = verb.slice(verb.at, end)
    is_a_word = (
        verb.next in verb.vocabulary.stats or stem(verb.next) in phrases.phrases(verb.vocabulary.rulebook).by_first
    )
    is_the_same = list(map(stem, typed.lower().split())) == list(map(stem, form.text.split()))
    is_far = form.text[0] != verb.next[0] and (is_a_word or len(typed) < 6)
    if is_the_same or is_far:
        return None
    kind = Refusal if is_first and len(form.text) > 3 else NotACommand
    return kind(f"I don't know “{typed}”. Did you mean “{form.text}”?", verb.without(verb.at, end, form.text))


def _near_an_option(words: Words) -> Refusal | None:
    options, text = words.vocabulary.open[0], words.fork(words.at).rest().lower()
    for piece in text.split(","):
        try:
            options_named(piece.strip(), options)
        except Refusal as refusal:
            if refusal.swap and not refusal.example and not reading(piece, options).options:
                return Refusal(refusal.cause, f"pick {text.replace(*refusal.swap)}", secret=True)
    return None
