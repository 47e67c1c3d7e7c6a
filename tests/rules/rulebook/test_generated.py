"""Rulebooks that nobody wrote, played through the whole referee."""

import json
import os
import re

from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from forum_bridge.commands import write
from forum_bridge.replies.play import offers
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.moves import CARRIED
from forum_bridge.rules.play import picks
from forum_bridge.rules.view import view
from tests.rules.rulebook.test_loading import restart
from tests.table import Seats, offered

NAMES = ["smoke", "mirrors", "who goes there?", "cut and run"]
BANDS = ["strong", "weak", "miss"]
DICE = {"12+": (6, 6), "10+": (5, 5), "10–11": (5, 5), "7–9": (4, 4), "Miss": (1, 1), "When it is posted": ()}
small, signed = st.integers(1, 2), st.sampled_from([-1, 1, 2])


def some(required=None, **optional):
    """A table with a few of these keys."""
    keys = st.lists(st.sampled_from(sorted(optional)), max_size=3, unique=True)
    return keys.flatmap(lambda few: st.fixed_dictionaries({**(required or {}), **{key: optional[key] for key in few}}))


carried = some(
    {"on": st.sampled_from(CARRIED), "amount": small},
    to=st.sampled_from(["self", "enemy"]),
    against=st.just("enemy"),
    lasts=st.sampled_from(["battle", "ongoing"]),
    stats=st.just(["sharp"]),
    named=st.just(True),
)
RESULTS = {
    "text": st.sampled_from(["{who} eyes {enemy}", "{target} flinches"]),
    "inflict": signed,
    "suffer": signed,
    "harm": st.integers(-1, 1),
    "hurt": small,
    "ap": st.just(True),
    "heal": small,
    "mark": st.sampled_from(["xp", ["barter", "xp"]]),
    "effects": st.lists(carried, min_size=1, max_size=2),
}


@st.composite
def moves(draw):
    rolls = [{"stat": "weird"}, {"stat": "none"}, {"stats": ["weird", "cool"]}, {"counter": "stock"}, {}]
    move = dict(draw(st.sampled_from(rolls)))
    labels = [*BANDS, *draw(st.sampled_from([[], ["great"]]))] if move else ["no_roll"]
    kind = draw(st.sampled_from(["picks", "picks", "hold", "bare hold", "questions", "offer"]))
    extras = [{"picks": small}, {"mc_picks": small}, {"enemy_picks": small}, {"takes": st.just(["smoke"])}]
    if kind == "questions":
        move["questions"], extras = [{"name": name} for name in NAMES], [{"asks": small}]
    elif kind != "bare hold":
        keys = {"otherwise": st.just("No luck."), **RESULTS}
        move["options"] = [draw(some({"name": st.just(name)}, **keys)) for name in NAMES]
    if "hold" in kind:
        extras = [{"hold": small}]
    elif kind == "offer":
        keys = {"harm": signed, "mark": st.just("xp"), "suspend": st.just(True), "needs": st.just("smoke")}
        move["answers"] = [draw(some({"name": st.just(name)}, **keys)) for name in ("duck", "take it, and grin")]
        extras = [{"offer": st.just(["take it, and grin", "duck"]), "picks": st.integers(0, 1)}]
    else:
        extras.append({"say": st.sampled_from(["self", "enemy", "mc"])})
    band = st.sampled_from([*extras, {}]).flatmap(lambda extra: some(extra, **RESULTS))
    for label in labels:
        move[label] = draw(band)
    if "great" in move:  # it starts from the 10+, whose way of picking it must not add to
        move["great"] = {key: value for key, value in move["great"].items() if key in RESULTS}
    if draw(st.integers(0, 4)) == 0:
        move[labels[0]]["npc"] = draw(band)
    return move | draw(some(battle=st.just(True), exchange=st.just(True), on_spend=st.just("Tell {who}.")))


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


class Play:
    def __init__(self, move, harm):
        """Restarts the usual game's referee with the new file, which is far quicker than playing the opening again."""
        self.seats = Seats()
        restart(self.seats, [("made.toml", f"game.harm = {toml(harm)}\nmoves.gambit = {toml(move)}")])
        self.facts = []

    def send(self, by, line, *dice, private=False):
        self.seats.table.clock.now += 60
        said = (self.seats.pm if private else self.seats.post)(by, line, *dice)
        assert not said.refused, (line, said.to(by))
        assert said.public or said.to(by), f"{by} was left wondering about {line}"
        assert "{" not in said.public + "".join(map(said.to, ("mc", "ana", "ben", "cy")))
        self.facts += [event.fact for event in said.played.events]
        return said

    def play_out(self):
        """Every question is answered with the line that the referee offers."""
        for _ in range(12):
            if not (game := self.seats.game).questions:
                return
            question = next(iter(game.questions.values()))
            account = game.addressees(question)[0]
            wait = next(each for each in view(game, account).waiting if each.question.id == question.id)
            line = wait.lines[0 if question.kind == "invite" else -1]  # the last would yield
            self.send(game.accounts[account], write(line), private=True)
        raise AssertionError(f"stuck on {self.seats.game.questions}")

    def of(self, kind):
        return [fact for fact in self.facts if isinstance(fact, kind)]


def number(pattern, promise):
    return int(found[1].replace("−", "-")) if (found := re.search(pattern, promise)) else 0


def check(promise, play):
    """Each thing that `help` said of the band came about, and none that it left out."""
    game, blows = play.seats.game, [fact.blow for fact in play.of(e.Harmed) if fact.blow]
    side = play.of(e.Landed)[0].entry.sides[0]
    assert len(side.ranking) == number(r"Pick (\d)", promise)
    assert len(side.given) == number(r"picks (\d)", promise)
    assert len(game.hold("Keeler")) == number(r"Hold (\d)", promise)
    assert sum(offer.left for offer in game.offers.values() if offer.kind == "ask") == number(r"Ask (\d)", promise)
    assert any(offer.kind == "answer" for offer in game.offers.values()) == ("may answer" in promise)
    own = [blow.weapon for blow in blows if blow.source is None and blow.weapon.name == "gambit"]
    assert [f"{each.harm}-harm{' ap' * each.ap}" for each in own] == re.findall(r"\d-harm(?: ap)?", promise)
    if "heals" in promise:
        assert any(fact.cause == "heal" and fact.change < 0 for fact in play.of(e.Harmed))
    if "xp" in promise:
        assert game.sheets["Keeler"].counters["xp"]
    if "one way" in promise:
        assert any(blow.source == "Keeler" for blow in blows)
    for way, mine in (("dealt", "source"), ("taken", "target")):
        amount = number(rf"([+−]\d)harm {way}", promise)
        struck = [blow for blow in blows if blow.source and getattr(blow, mine) == "Keeler"]
        # What adds to a blow that an option deals waits for that option.
        if amount and (struck or way == "taken"):
            assert any((term.reason, term.amount) == ("gambit", amount) for blow in struck for term in blow.terms)
    left = [fact.effect for fact in play.of(e.EffectGiven) if fact.effect.reason.endswith("gambit")]
    # An option's effect takes the move's name too, if a command must name it.
    of_options = [grant for option in picks.chosen(game, side) for grant in option.effects if grant.named]
    of_band = sum(effect.on != "hold" for effect in left) - len(of_options)
    assert of_band == len(re.findall(r"The \w+ has", promise))


def check_options(move, play):
    """Help leaves an option's mechanics to its text, so these are held against the file."""
    side = play.of(e.Landed)[0].entry.sides[0]
    taken = {pick.option for pick in side.ranking} | set(side.band.takes)
    hurts = [fact.blow.weapon for fact in play.of(e.Harmed) if fact.blow and fact.blow.source is None]
    for option in move.get("options", ()):
        if option["name"] not in {pick.option for pick in side.given}:
            expected = [option["hurt"]] if option["name"] in taken and "hurt" in option else []
            assert [weapon.harm for weapon in hurts if weapon.name == option["name"]] == expected


generated = settings(
    max_examples=int(os.environ.get("GENERATED_RULEBOOKS", "40")),
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@generated
@given(moves(), st.sampled_from([True, True, True, False]), st.integers(0, 3), st.sampled_from(["Dremmer", "Marie"]))
@example({"stat": "cool", "strong": {"picks": 1}, "options": [{"name": n, "hurt": 2} for n in NAMES]}, True, 0, "Marie")
def test_a_move_does_what_help_says_and_can_be_played_out(move, harm, band, enemy):
    play = Play(move, harm)
    if harm:
        play.send("mc", "sheet Keeler: harm 40/60\nsheet Marie: harm 60/60, highlight hot", private=True)
    promises = re.findall(rf"(?m)^({'|'.join(map(re.escape, DICE))}): (.*)", play.send("ana", "help gambit").public)
    label, promise = promises[band % len(promises)]
    if "Otherwise: " in promise:
        promise = promise.split("Otherwise: ")[enemy == "Dremmer"]
    before = play.seats.game
    gambit = f"gambit vs {enemy}" + (" with weird" if "stats" in move else "")
    play.send("ana", gambit, *DICE[label])
    play.play_out()
    check(promise, play)
    if harm:
        check_options(move, play)

    game = play.seats.game
    for offer in game.offers.values():
        play.send(game.accounts[game.addressees(offer)[0]], write(offers.example(offer)))
    play.play_out()
    play.send("mc", "status\nqueue\nundo 1", private=True)
    after = play.seats.game
    assert (after.sheets, after.effects, after.offers, after.entries) == (before.sheets, {}, {}, {})

    if "Hold" in promise:
        said = play.send("ana", gambit, *DICE[label])
        play.play_out()
        for line in [line for line in offered(said.public) if line.startswith("spend")][:1]:
            play.send("ana", line)
            play.play_out()


@st.composite
def conflicts(draw):
    keys = {"objective": st.just(True), "claims": st.just(True), "otherwise": st.just("No luck."), **RESULTS}
    move = {"stat": "weird", "exchange": True, "flow": draw(st.sampled_from(["conflict", "single combat"]))}
    move["options"] = [draw(some({"name": st.just(name)}, **keys)) for name in NAMES]
    extras = st.sampled_from([{"picks": small}, {"enemy_picks": small}, {"takes": st.just(["smoke"])}, {}])
    return move | {label: draw(extras.flatmap(lambda extra: some(extra, **RESULTS))) for label in BANDS}


@generated
@given(conflicts(), st.sampled_from(["10+", "7–9", "Miss"]), st.sampled_from(["Dremmer", "Marie"]))
def test_a_conflict_can_be_played_out_and_undone(move, label, enemy):
    play = Play(move, harm=True)
    play.send("mc", "sheet Keeler: harm 40/60\nsheet Marie: harm 60/60", private=True)
    before = play.seats.game
    play.send("ana", f"gambit vs {enemy}", *DICE[label])
    play.play_out()
    blows = {(fact.blow.source, fact.blow.target) for fact in play.of(e.Harmed) if fact.blow}
    assert {("Keeler", enemy), (enemy, "Keeler")} <= blows
    assert not play.seats.game.entries
    play.send("mc", "undo 1", private=True)
    assert (play.seats.game.sheets, play.seats.game.effects) == (before.sheets, {})
