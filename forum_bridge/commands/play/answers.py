"""The rows that answer a question or use an earlier roll: pick, yield, say, ask, hold, overwatch, yes and no."""

from dataclasses import replace

from forum_bridge.commands.play import picks, weapons
from forum_bridge.commands.rows import MC, Found, NoReading, Row, Table, only
from forum_bridge.commands.slots import checked_speech
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal


def _answer(found: Found) -> c.Answer | None:
    """Picks that are sent by themselves, in answer to a question or an offer."""
    vocabulary, picked = found.vocabulary, picks.names_picked(found)
    menus = vocabulary.others_menus if found.has("as") and vocabulary.by_mc else ()
    fitting = [menu for menu in (*vocabulary.menus, *menus) if picked <= {each.name for each in menu}]
    if not (found.has("pick") or (fitting and _needs_no_word_pick(found))):
        return None
    if not fitting and (found.has("except") or (picked and found.has("then"))):
        return None  # in "pick terrible harm, then end", "end" is the ending, and not a pick
    # A number that could be for either of two questions is left as a number, and the rules ask which is meant.
    menu = fitting[0] if fitting and (picked or found.has("except") or len(fitting) == 1) else ()
    answer = c.Answer(picks.ranking(found, menu), found.get("entry"), then=found.get("ending"))
    if picks.may_mean_suffering(found, menu):
        raise Refusal("That pick deals harm, but you wrote “take”.", answer)
    return answer


def _needs_no_word_pick(found: Found) -> bool:
    """Whether options that fit an open menu are surely an answer, though the text does not say "pick"."""
    if found.has("option"):
        is_one_word = found.captures[-1].end == 1
        return is_one_word or picks.is_plain(found)
    # Only numbers are given. In ordinary talk, or in the MC's "Keeler 2", that is too little sign of a pick.
    return found.has("numbered") or not (found.words.loose or found.has("by_name"))


def _spend_hold(found: Found) -> c.SpendHold | None:
    """Spends hold on the options listed. If the move that gave the hold is named, it goes first among the choices."""
    picked, source = picks.names_picked(found), found.get("move")
    menus = found.vocabulary.hold_menus
    if source and (source.name in picked or not source.move.gives_hold):
        return None
    menu = next((menu for menu in menus if picked <= {each.name for each in menu}), ())
    ally, enemy = found.get("ally"), only([*found.all("enemy"), *found.all("foe")])
    if found.get("foe") in found.vocabulary.pcs:  # in "spend hold Keeler Bish", the second PC may be an ally too
        return None
    ranking = picks.ranking(found, menu if picked or len(menus) == 1 else (), repeats=True)
    choices = [_aimed(each, ally, enemy) for each in ranking]
    if (ally or enemy) and not choices:
        raise NoReading
    return c.SpendHold((*([c.Choice(source.name)] if source else []), *choices))


def _aimed(choice: c.Choice, ally: str | None, enemy: str | None) -> c.Choice:
    """Add the ally and enemy to a choice. In "give Keeler +1harm to Dremmer", "to" names the enemy."""
    if ally and choice.ally not in (None, ally) and not choice.enemy:
        choice = replace(choice, ally=None, enemy=choice.ally)
    return replace(
        choice, ally=only([*filter(None, (choice.ally, ally))]), enemy=only([*filter(None, (choice.enemy, enemy))])
    )


def _fire_overwatch(found: Found) -> c.FireOverwatch | None:
    weapon, rating = weapons.named(found, found.sheet)
    return None if rating else c.FireOverwatch(found.get("enemy"), found.get("ally"), weapon)


def _may_say_where(found: Found) -> c.Say | None:
    """While a move waits for the writer to say where, any text may be their answer."""
    is_asked = any(question.kind == "say" for question in found.vocabulary.questions)
    return c.Say(checked_speech(found.get("rest"))) if is_asked else None


def _may_ask(found: Found) -> c.Ask | None:
    """While a move such as read a sitch lets the writer ask questions, any text that ends in "?" may be one."""
    game, text = found.vocabulary.game, found.get("rest")
    may_ask = any(
        each.kind == "ask" and found.vocabulary.account in game.addressees(each) for each in game.offers.values()
    )
    return c.Ask(checked_speech(text)) if may_ask and text.endswith("?") else None


TABLE = Table(
    "answers",
    rows=(
        Row("[x] [{entry}] [<pick> {entry}] <picks> [{entry}] [<afterwards>]", _answer, untagged=True),
        Row("[<pick>] [{entry}] then {ending:then}", c.Answer(())),
        Row("{known:as} =by_name [will] <picks>", _answer, who=MC),
        Row(
            "(yield|surrender|concede|give up|give in) [{entry}|{amount:entry}] [(to|vs|against) {name:enemy}]",
            c.Yield(),
            untagged=True,
        ),
        Row('"say" [{entry}] {rest:text}', c.Say("")),
        Row('"ask" [{entry}] {rest:text}', c.Ask("")),
        Row("{rest}", lambda found: _may_say_where(found) or _may_ask(found), guess=True, loose=False),
        Row(
            "(spend|use|burn|cash in) [1|one|that] [of] hold [[from] {move}]"
            " [(for|on|[to] give|so) {name:ally}|{pc:ally} [{known:foe}]]"
            " [<enemy>|{mentioned:enemy}] [[on|for|to give|do|get] <ranking>]",
            _spend_hold,
        ),
        Row(
            "((fire|trigger) [from] [<whose>] overwatch|[take] [<whose>] overwatch (fire|shot|trigger))"
            " (<enemy>|(at|on) {name:enemy}|for {name:ally}|<weapon>)*",
            _fire_overwatch,
        ),
        Row("(yes|y|ok|okay|yep|yeah|yup|sure) [{amount:reading}|{entry:reading}]", c.Confirm(1), loose=False),
        Row("no|n|nope", c.Confirm(None), loose=False),
    ),
    examples={
        "pick control, little harm": "Answers with options, by name or number, best first. "
        "With several questions open, add the entry, as in “pick #7 control”. It also takes up an offer.",
        "yield": "Gives in to a conflict, with no roll and no harm.",
        "say the pump house": "Answers a move that asks you to say where.",
        "ask is the roof safe?": "Puts one of the questions that a move allows, in your own words or by its number.",
        "spend hold: +1harm for Keeler vs Dremmer": "Spends a point of hold on one of its move's options.",
        "fire overwatch vs Dremmer": "Strikes whoever goes for the ally whom you are watching over.",
        "yes": "Runs the first reading that you were shown. “yes 2” runs the second, and “no” drops them.",
    },
)
