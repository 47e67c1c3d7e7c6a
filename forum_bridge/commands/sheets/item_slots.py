"""The slots for the items on a sheet: the names of things, their tags, a gang's size, and whom an Hx is with."""

from collections.abc import Iterator

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import Words
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import PUNCTUATION
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import SIZES

AP = "ap"
_TAGS = frozenset(
    """ap intimate hand close far area autofire loud messy reload slow valuable hi-tech infinite refill remote applied
    implanted worn savage unruly disciplined mobile rich loyal""".split()  # noqa: SIM905
)
# The words that start or mark a kind of item. None can start a thing's name, or be the label of a note.
ITEM_WORDS = frozenset(
    """add drop remove lose lost use playbook hx highlight highlights highlighted counts gang harm armor
    worth""".split()  # noqa: SIM905
)
# "took 2 harm" and "sold shotgun 3-harm" say what happened, and name no new weapon.
VERBS = frozenset(
    """take takes took taken suffer suffers suffered heal heals healed lose loses dropped removed sell sold gave
    spend spent paid get gets got gain gains gained had delete replace swap trade upgrade broke""".split()  # noqa: SIM905
)
_PLAYBOOKS = frozenset(
    """angel battlebabe brainer chopper driver gunlugger hardholder hocus savvyhead skinner faceless quarantine
    waterbearer operator hoarder touchstone""".split()  # noqa: SIM905
)
_UNITS = ("harm", "armor", "damage", "dmg")
_JOIN_A_NAME = slots.ARTICLES | {"of", "with", "and", "for", "in", "on"}  # as in "coil of rope"
_NEVER_IN_A_NAME = people.SMALL_WORDS - _JOIN_A_NAME - {"pick"} | {"hx", "worth", "?", "+"}
_NEVER_START_A_NAME = PUNCTUATION | slots.ARTICLES | people.SMALL_WORDS | ITEM_WORDS
_AFTER_A_NAME = frozenset(",;:()[]|=\n")
_AFTER_A_TAG = _AFTER_A_NAME | {"*"}
_NEVER_A_TAG = {"gang", *_UNITS, *_NEVER_IN_A_NAME} - {"worth"}
_AFTER_A_SIZE = _TAGS | {"sized", "group", "fights", "ends", "unarmored"}
_MOST_TOKENS = 14  # in a thing's name
_MOST_IN_BRACKETS = 40  # how many tokens back an opening bracket is looked for


def starts_a_word(words: Words, at: int) -> bool:
    """Whether a space or punctuation comes before this token. The 16 of "M16" is a token, but starts no word."""
    return at == 0 or words.spans[at - 1][1] < words.spans[at][0] or words.tokens[at - 1] in _AFTER_A_NAME


def _starts_a_rating(words: Words, at: int) -> bool:
    token = words.tokens[at]
    return (token.lstrip("+-").isdecimal() or token == "s") and words.token(at + 1) in _UNITS


def _ends_a_name(words: Words, at: int) -> bool:
    """A name can hold a number, as "AK-47" and "9mm" do. It ends at one that could be a stat's value or a rating."""
    token = words.tokens[at]
    if token in _AFTER_A_NAME or token in _NEVER_IN_A_NAME or _starts_a_rating(words, at):
        return True
    if token == "for" and at + 1 < len(words) and any(people.pc(words, at + 1)):
        return True
    alone = starts_a_word(words, at) and (at + 1 == len(words) or starts_a_word(words, at + 1))
    return (len(token) == 2 and slots.is_signed(token)) or (len(token) == 1 and token.isdecimal() and alone)


def thing(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of a weapon or other gear, up to its rating or tags. "rope and radio" also matches as "rope"."""
    token = words.tokens[at]
    if names.is_forced(token):
        yield Hit(at + 1, words.typed(at, at + 1), free=True)
        return
    is_a_calibre = token == "." and words.token(at + 1).isdecimal()  # the ".38" of ".38 revolver"
    is_a_count = token.isdecimal() and not _starts_a_rating(words, at) and words.token(at + 1).isalpha()
    is_a_verb = token in VERBS and not words.source.startswith("-", words.spans[at][1])  # unlike "take-down rifle"
    is_no_start = token in _NEVER_START_A_NAME or is_a_verb or _ends_a_name(words, at)
    if not starts_a_word(words, at) or (is_no_start and not (is_a_calibre or is_a_count)):
        return
    last = min(len(words), at + _MOST_TOKENS)
    end = next((end for end in range(at + 1, last) if _ends_a_name(words, end)), last)
    while words.tokens[end - 1] in PUNCTUATION or (words.tokens[end - 1] == AP and end > at + 1):
        end -= 1
    said = words.tokens[at:end]
    if said and said[-1] not in (*words.vocabulary.stats, "gang", "harm", "and"):
        yield Hit(end, words.typed(at, end), free=True)
    if "and" in said[1:3]:
        yield Hit(at + said.index("and"), words.typed(at, at + said.index("and")), free=True)


def in_brackets(words: Words, at: int) -> bool:
    before = (
        token for token in reversed(words.tokens[max(0, at - _MOST_IN_BRACKETS) : at]) if token in ("(", "[", ")", "]")
    )
    return next(before, "") in ("(", "[")


def _may_be_any_tag(words: Words, at: int) -> bool:
    """Whether any word here counts as a tag. In brackets it does, unless they follow a rating: "2-harm (next time)"."""
    if not (in_brackets(words, at) and starts_a_word(words, at)):
        return False
    opening = max(i for i in range(max(0, at - _MOST_IN_BRACKETS), at) if words.tokens[i] in ("(", "["))
    return words.token(opening - 1) not in (")", "]") and not (opening > 1 and _starts_a_rating(words, opening - 2))


def tag(words: Words, at: int) -> Iterator[Hit]:
    """Matches one of the book's tags, such as "messy" or "close/far". In brackets, almost any word is a tag."""
    token = words.tokens[at]
    if (token, words.token(at + 1)) == ("armor", "piercing"):
        yield Hit(at + 2, AP)
        return
    if token in PUNCTUATION or token in slots.ARTICLES:
        return
    end = at + 1  # "hi-tech" is several tokens, with no space between them
    while end < len(words) and not starts_a_word(words, end) and words.tokens[end] not in _AFTER_A_TAG:
        end += 1
    word = words.typed(at, end).lower()
    if _TAGS.issuperset(word.split("/")):
        yield Hit(end, word)
    elif _may_be_any_tag(words, at) and word not in _NEVER_A_TAG:
        has_a_number = any(map(slots.is_signed, words.tokens[at:end])) or _starts_a_rating(words, at)
        if not has_a_number:
            yield Hit(end, word, free=True)


def size(words: Words, at: int) -> Iterator[Hit]:
    """Matches a gang's size, but not the "small" of "small knife"."""
    following = words.token(at + 1)
    is_of_a_thing = following.isalpha() and following not in _AFTER_A_SIZE and any(thing(words, at + 1))
    if words.tokens[at] in SIZES and not is_of_a_thing:
        yield Hit(at + 1, SIZES.index(words.tokens[at]))


def playbook(words: Words, at: int) -> Iterator[Hit]:
    """Matches a playbook that is listed here. Any other needs the word "playbook" before it."""
    if words.tokens[at] in _PLAYBOOKS:
        yield Hit(at + 1, words.typed(at, at + 1))
    elif words.tokens[at : at + 2] == ["maestro", "d"]:
        yield Hit(at + 2, "Maestro D'")


def other(words: Words, at: int) -> Iterator[Hit]:
    """Matches whom an Hx is with: a PC, or any other name in case they join later, which is put in quotes."""
    yield from people.pc(words, at)
    yield from (hit._replace(value=f'"{names.unquoted(hit.value)}"') for hit in thing(words, at))


SLOTS = (thing, tag, size, playbook, other)
