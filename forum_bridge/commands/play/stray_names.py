"""Names in a move's note. One fills the place that the move still lacks, if nothing else could be meant."""

from forum_bridge.commands.language import english
from forum_bridge.commands.play.notes import Doubt, stands_alone, words_before
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.stems import stem

_MAY_FOLLOW_A_NAME = english.SMALL_WORDS | english.words("or check time")
# Whoever comes after one of these is only passed by, or looked after.
_BEFORE_A_BYSTANDER = english.NEGATIONS | frozenset(
    map(
        stem,
        english.words(
            "past beside next near while ignore leave spare save rescue protect shield guard cover defend help "
            "free impress avenge"
        ),
    )
)


def judge(walk: Walk) -> Doubt | None:
    if doubt := _run_on(walk):
        return doubt
    character = walk.words.vocabulary.character
    mentions = [each for each in walk.loose if each.kind in ("name", "owner") and not _is_looked_after(walk, each)]
    named = {character(each.text) or each.text for each in mentions}
    for loose in mentions:
        if not _is_placed(walk, loose.text):
            unplaced = sum(not _is_placed(walk, name) for name in named)
            if doubt := _place(walk, loose, is_the_only_one=unplaced == 1):
                return doubt
    return None


def _run_on(walk: Walk) -> Doubt | None:
    """In "vs Dremmer Keeler kicks the door" the story has run into the command, which may be cut short."""
    words, enemy = walk.words, walk.found.enemy
    if not (enemy and walk.aimed):
        return None
    for loose in walk.loose:
        if not loose.start or not words.text.endswith(enemy, 0, words.spans[loose.start - 1][1]):
            continue
        if loose.text in _MAY_FOLLOW_A_NAME or names.is_forced(loose.text) or loose.text[0] in "+-":
            continue
        is_story = loose.kind == "word" and walk.harmful and not loose.text.endswith(("ing", "ly"))
        if loose.kind == "name" or (is_story and "vs" in words.lower[max(0, loose.start - 3) : loose.start]):
            return Doubt(f"I can't tell where the name ends after “{enemy}”. Put a comma there.", either=True)
    return None


def _is_placed(walk: Walk, name: str) -> bool:
    found, vocabulary = walk.found, walk.words.vocabulary
    sheet = vocabulary.sheet(found.who)
    placed = (found.enemy, found.ally, found.who, sheet.name if sheet else None)
    return any(vocabulary.same(name, other) for other in placed)


def _is_pc(walk: Walk, loose: Loose) -> bool:
    return walk.words.vocabulary.character(loose.text) in walk.words.vocabulary.pcs


def _place(walk: Walk, loose: Loose, is_the_only_one: bool) -> Doubt | None:
    found, move, name = walk.found, walk.move, loose.text
    alone = stands_alone(walk, loose)
    could_be_ally = _is_pc(walk, loose) and move is not None and move.ally != "none"
    could_be_enemy = (walk.aimed or (alone and not _is_pc(walk, loose))) and not (move and move.stat == "hx")

    if walk.words.fork(loose.start).peek(-1) in english.NEGATIONS and found.enemy:  # "vs Dremmer, not Dog Head"
        return None
    if alone and found.who is None and walk.words.vocabulary.is_own(name):
        found.who = name
    elif walk.words.lower[loose.end : loose.end + 2] == ["and", "i"] and alone and _is_pc(walk, loose):
        return Doubt(f"A move is one character's, and {name}'s player rolls for {name}.", either=True)
    elif could_be_ally and found.ally is None and (loose.kind == "owner" or not loose.explains):
        found.ally = name
    elif could_be_enemy and found.enemy is None:
        if not is_the_only_one or _may_be_no_enemy(walk, loose):
            return Doubt(f"Is {name} the enemy? Say so with “vs”.", enemy=name, either=True)
        found.enemy = name
    elif alone and could_be_ally:
        return Doubt(f"A move has one ally, and this names {found.ally} and {name}.")
    elif found.enemy and (alone or _is_in_the_fight(walk, loose)):
        return Doubt(f"A move has one enemy, and this names {found.enemy} and {name}.", enemy=name, either=True)
    return None


def _is_a_bystander(walk: Walk, loose: Loose) -> bool:
    """ "I run past Dremmer", "the guy next to Dremmer" and "to save Joe's Girl"."""
    before = [word for word in words_before(walk, loose) if word != "to"]
    return bool(before) and (before[-1] in _BEFORE_A_BYSTANDER or stem(before[-1]) in _BEFORE_A_BYSTANDER)


def _is_looked_after(walk: Walk, loose: Loose) -> bool:
    """ "so Marie can run" and "to cover Marie" are only story, in a move that takes no ally."""
    if walk.move is None or walk.move.ally != "none" or not _is_pc(walk, loose):
        return False
    return _is_a_bystander(walk, loose) or walk.words.fork(loose.start).peek(-1) == "so"


def _may_be_no_enemy(walk: Walk, loose: Loose) -> bool:
    is_pc = _is_pc(walk, loose)
    may_be_a_friend = is_pc and not stands_alone(walk, loose) and (walk.harmful or loose.explains)
    may_be_a_helper = walk.words.fork(loose.start).peek(-1) in english.WEAPON_WORDS and (is_pc or walk.harmful)
    return may_be_a_friend or may_be_a_helper or _is_a_bystander(walk, loose)


def _is_in_the_fight(walk: Walk, loose: Loose) -> bool:
    """Another NPC in the story of a fight may be a second enemy."""
    is_an_npc = loose.kind == "name" and not _is_pc(walk, loose)
    return walk.aimed and walk.harmful and is_an_npc and not loose.explains and not _is_a_bystander(walk, loose)
