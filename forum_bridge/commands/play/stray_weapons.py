"""Weapons in a move's note. The only one is the move's, if it is in hand. Any other is asked about."""

from forum_bridge.commands.language import english
from forum_bridge.commands.play.notes import Doubt, stands_alone, words_before
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.stems import stem


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_WIELDS = _stems(
    "draw pull swing raise fire use point aim level whip brandish unsheathe ready heft hold shove press jam stick "
    "throw drive wave cock rack grip thrust"
)
_AT_THE_READY = english.words("out drawn in up ready raised blazing")
_PUTS_ASIDE = _stems("leave left drop holster sheathe stow sling lower lose toss")
_OUT_OF_USE = _stems("jammed empty broken useless gone away down aside dry unloaded holstered")
_BARE_HANDED = _stems("punch kick headbutt choke strangle wrestle slap")
_NO_WEAPON = ("no weapons", "empty handed", "empty-handed", "my hands", "without weapons", "without a weapon")


def judge(walk: Walk) -> Doubt | None:
    found = walk.found
    sheet = walk.words.vocabulary.sheet(found.who)
    usual = sheet.weapons[0].name if sheet and sheet.weapons else "unarmed"
    mentions = [each for each in walk.loose if each.kind in ("weapon", "denied weapon")]
    usable = [each for each in mentions if not _is_ruled_out(walk, each)]
    for loose in mentions:
        is_in_use = _last_word(loose.text) == _last_word(found.weapon or usual)
        if loose not in usable:
            if is_in_use and walk.armed and not usable:
                return Doubt(f"Which weapon, if not the {loose.text}? Say so with “with”.")
        elif found.weapon is None and (walk.aimed or walk.armed) and len(usable) == 1 and _is_in_hand(walk, loose):
            found.weapon = loose.text
        elif walk.armed and not is_in_use and (found.weapon is None or stands_alone(walk, loose)):
            cause = f"Is the {loose.text} the weapon for this? Say so with “with”."
            return Doubt(cause, weapon=loose.text, either=True)
    if walk.armed and found.weapon is None and not usable and (other := _implied(walk)) not in (None, usual):
        return Doubt(f"Which weapon is it: {usual}, or {other}? Say so with “with”.", weapon=other, either=True)
    return None


def _last_word(weapon: str) -> str:
    return names.key(weapon).split()[-1]


def _is_ruled_out(walk: Walk, loose: Loose) -> bool:
    """ "not the knife", "I drop the shotgun" and "my shotgun is jammed"."""
    after = walk.words.fork(loose.end)
    after.at += after.next in ("is", "has", "was", "being")
    is_put_aside = not _PUTS_ASIDE.isdisjoint(map(stem, words_before(walk, loose)[-1:]))
    return loose.kind == "denied weapon" or is_put_aside or stem(after.next) in _OUT_OF_USE


def _is_in_hand(walk: Walk, loose: Loose) -> bool:
    """ "…, knife", "vs Dremmer knife", "I draw my knife", "knife out" and "a knife to his throat"."""
    before, after = set(map(stem, words_before(walk, loose))), walk.words.fork(loose.end).next
    if "to" in before and before & {"switch", "swap"}:
        return True
    has_no_story = all(each.kind != "word" or each.text == "by" for each in walk.loose)
    is_wielded = bool(before & _WIELDS) or after in _AT_THE_READY
    is_at_someone = not english.BODY.isdisjoint(walk.words.lower[loose.end + 1 : loose.end + 5])
    return not loose.explains and (has_no_story or is_wielded or is_at_someone or stands_alone(walk, loose))


def _implied(walk: Walk) -> str | None:
    """What the story fights with, though it names no weapon: "punching him", or "my gang"."""
    words = walk.words
    if words.find(_NO_WEAPON):
        return "unarmed"
    for loose in walk.loose:
        here = words.fork(loose.end)
        if stem(loose.text) in _BARE_HANDED and (here.next in ("him", "her", "them") or here.at_known()):
            return "unarmed"
        if loose.text == GANG and here.peek(-2) in ("my", "our"):
            return GANG
    return None
