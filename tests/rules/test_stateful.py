"""Random legal and illegal commands from several accounts, through the whole referee."""

import os
import re

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from forum_bridge.commands import write
from forum_bridge.replies.play import offers
from forum_bridge.rules.model import events as e
from forum_bridge.rules.view import view
from forum_bridge.store import log
from tests.table import FIXTURES, offered, plain, seats_after

CAST = {"ana": "Keeler", "ben": "Bish", "cy": "Marie", "dee": "Rook", "eli": "Vega"}
PLAYERS = list(CAST)
SLOTS = {  # the first that is in a word fills it
    "NPC": ["Dremmer", "Raiders", "Tum Tum"],
    "PC": list(CAST.values()),
    "FOE": ["Dremmer", "Raiders", "Keeler", "Bish", "Marie", "Tum Tum", "Dremer", "Keeler's gang"],
    "WHICH": ["last", "last", "1", "2", "3", "Keeler", "Bish"],
    "RANK": ["1", "2, 1", "3, 4, 1", "4, 2, 1, 3", "terrible", "9"],
    "N": ["1", "2", "4", "9"],
}
MOVES = [
    *("seize vs FOE", "seize vs FOE, pick RANK", "seize vs PC", "assault, pick RANK", "defend PC vs FOE with gang"),
    *("single combat vs FOE", "single combat vs PC", "single combat vs NPC, then end, pick 1", "keep hold vs FOE +N"),
    *(
        "lay down fire",
        "lay down fire, pick supporting fire for PC, opportune shot vs FOE, 1",
        "lay down fire, pick 4, 2",
    ),
    *(
        "overwatch for PC",
        "overwatch for PC, pick 2",
        "fire overwatch vs FOE",
        "keep an eye out",
        "bait vs FOE, pick 1, 2",
    ),
    *(
        "bait",
        "hunt prey vs FOE",
        "escape vs FOE",
        "turn the tables vs FOE",
        "help PC",
        "interfere with PC",
        "roll 2d6",
    ),
    *(
        "spend hold: +1choice for PC vs FOE",
        "spend hold: order for PC",
        "spend hold: +1harm for FOE vs FOE",
        "spend hold",
    ),
    *("act under fire, following orders", "deadfall vs FOE", "board a vehicle vs FOE", "sheet: gang 2-harm small"),
    *("sheet: highlight hard and cool", "sheet: weird +N", "sheet: stun gun s-harm", "seize vs FOE with stun gun"),
    *("go aggro on FOE", "sucker PC", "go aggro", "manipulate FOE", "seduce PC, pick 2", "read a person, pick RANK"),
    *("help PC on #N", "help PC on her last roll", "interfere with PC on #N", "take N harm", "take +1 forward"),
    *("heal FOE N", "seize vs FOE with axe (N-harm), +1harm (rage)", "go aggro on FOE with weird", "clocks"),
    *("mark xp -1", "status", "help seize", "help overwatch", "help lay down fire", "sieze", "approve"),
]
CAMPAIGN = [
    *(
        "sheet: add rope, leathers (N-armor), shield (+1armor)",
        "sheet: drop shield",
        "sheet: +1harm (rage)",
        "sheet PC",
    ),
    *("mark xp +N", "improve: +1 weird", "improve: a new move", "mark barter +N", "pay PC N barter", "pick nobody"),
    *("highlight hard for PC", "+N hx with PC", "-N hx with PC", "rename Snow", "rename Frost", "rename PC"),
    *("pick PC", "pick PC -1", "leave game", "read a sitch, ask who is there?", "my sheet"),
]
ANSWERS = [
    "pick RANK",
    "RANK",
    "contest",
    "yield",
    "end",
    "fight on",
    "flee",
    "weird",
    "hard",
    "say here",
    "keep hold, pick RANK",
    *("keep hold vs PC, pick RANK", "contest vs PC"),
    "status",
    *("suck it up", "cave", "go along", "refuse", "refuse cool", "pick worst threat", "ask 2", "ask who is there?"),
]
RULINGS = [
    *(
        "harm FOE N",
        "harm PC from FOE",
        "harm PC 9",
        "heal FOE N",
        "give PC +1choice",
        "give PC +1 forward",
        "give PC hold 2",
    ),
    *("call PC: act under fire", "call PC: seize vs FOE", "harm FOE from PC with unarmed", "harm FOE N after armor"),
    *("call everyone: read a sitch", "NPC sucks it up", "PC, act under fire", "redo WHICH: go aggro on FOE"),
    *("give PC +1harm", "clear PC: +1 forward", "clock Doom N/9", "tick", "show clock", "hide clock", "drop clock"),
    *("note FOE: limps", "drop note FOE", "npcs", "sheet NPC", "clocks"),
    *("give PC -1 ongoing", "clear PC", "end battle", "undo WHICH", "redo WHICH", "reject WHICH", "reject", "approve"),
    *("approve all", "adjust WHICH: FOE suffers N", "enemy WHICH: FOE", "npc NPC: N-harm, 1-armor", "out NPC", "queue"),
    *("start session", "end session", "harm PC N from PC", "highlight cool for PC", "set hx manual"),
    *("npc NPC: 2-harm, picks 1, fights on", "set approval all", "set approval off", "set default npc 2-harm"),
    *("as PC, pick RANK", "as PC, yield", "retire PC", "hand PC to ana", "add mc ben", "sheet PC: harm N", "pick RANK"),
]
MOVES_FILE = [("example", (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8"))]
dice = st.lists(st.integers(1, 6), min_size=2, max_size=2)


@st.composite
def commands(draw, templates):
    words = draw(st.sampled_from(templates)).split(" ")
    for index, word in enumerate(words):
        for slot, values in SLOTS.items():
            if slot in word:
                words[index] = word.replace(slot, draw(st.sampled_from(values)))
                break
    return " ".join(words)


def essence(game):
    """What `undo` restores. Numbers already used stay used, and what the thread has seen stays seen."""
    npcs = {
        name: (npc.harm_taken, npc.status)
        for name, npc in game.npcs.items()
        if npc.harm_taken or npc.status != "active"
    }
    questions = {(q.entry, q.kind, q.character, q.count) for q in game.questions.values()}
    return game.sheets, npcs, game.effects, game.entries, questions, game.offers, game.session


class Referee(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        sheet = "cool 0, hard +1, hot 0, sharp 0, weird 0, bat 2-harm"
        self.seats = seats_after(*((by, f"join as {CAST[by]}: {sheet}") for by in ("dee", "eli")), moves=MOVES_FILE)
        self.seats.table.forum.register("fay")
        self.before_latest = None
        self.lines = []
        self.places = set()

    def send(self, by, text, private, roll=()):
        self.seats.table.clock.now += 300  # keeps clear of the limit on refusals
        before = self.seats.game
        said = (self.seats.pm if private else self.seats.post)(by, text, *roll)
        after, facts = self.seats.game, [event.fact for event in said.played.events]
        assert said.public or said.to(by), f"{by} was left wondering about {text}"
        assert not any(isinstance(fact, e.Noted) for fact in facts), "the rules wrote a sentence into the log"
        if said.refused:
            # The post itself, and not its command, may close a "say where".
            assert all(
                isinstance(f, e.Titled | e.EntryClosed) or (isinstance(f, e.Closed) and f.question.kind == "say")
                for f in facts
            )
        for event in said.played.events:
            if isinstance(drawn := event.fact, e.Drawn):
                places = {(event.entry, drawn.place + index) for index in range(len(drawn.values))}
                assert not places & self.places, "a die was drawn twice"
                self.places |= places
        touched = {event.entry for event in said.played.events} - {None}
        alone = after.last_entry == before.last_entry + 1 and touched == {after.last_entry}
        self.before_latest = (
            before if alone and after.judges(after.entries.get(after.last_entry)) == after.mcs else None
        )
        self.lines = list(self.offers(said, by, after))
        return said

    def offers(self, said, by, game):
        """Each line to copy, with who it is for and whether it is sent in private."""
        for to, message in said.played.messages:
            in_thread = False
            for row in plain(message).splitlines():
                lead = row.removeprefix("For example, ").lower()
                if not lead.startswith("or "):  # which goes on from the row before
                    in_thread = bool(re.search(r"^in the thread|^edit your post| in the thread(: |, post )", lead))
                if answer := re.match(r"(?:Send|Or) \[move\](.*?\byes(?: \d)?)\[/move\] for ", row):
                    yield to, answer[1], True  # it runs the reading where that was first posted
                elif not row.startswith("In the thread, for example"):
                    yield from ((to, line, not in_thread) for line in offered(row))
        for row in said.public.splitlines():
            names = [name for name in (*PLAYERS, "mc") if f"@{name}" in row or f"waits for {name}" in row]
            first = row.partition(" ")[0]
            if first in game.sheets:
                names = [game.accounts[game.sheets[first].account]]
            if not names and row.startswith(("For example", "Send ")):
                names = self.last_names
            self.last_names = names or getattr(self, "last_names", [])
            yield from ((name, line, False) for name in names[:1] for line in offered(row))

    @rule(by=st.sampled_from(PLAYERS), text=commands(MOVES), roll=dice)
    def move(self, by, text, roll):
        self.send(by, text, False, roll)

    @rule(by=st.sampled_from(PLAYERS), text=commands(MOVES[:8]), roll=dice)
    def attack(self, by, text, roll):
        self.send(by, text, False, roll)

    @rule(order=st.permutations(PLAYERS), size=st.integers(2, 5), late=st.booleans(), roll=dice)
    def pile_in(self, order, size, late, roll):
        """Each aims at the one before. If `late`, each waits until those before are all in."""
        for by, enemy in zip([order[0], *order[2:size]], [order[1], order[0], *order[2:]], strict=False):
            if late:
                self.answer_conflicts(roll)
            self.send(by, f"seize the case by force vs {CAST[enemy]}", False, roll)

    @precondition(lambda self: any(question.sealed for question in self.seats.game.questions.values()))
    @rule(roll=dice)
    def everyone_answers(self, roll):
        self.answer_conflicts(roll)

    def answer_conflicts(self, roll):
        game = self.seats.game
        for account, name in game.accounts.items():
            for wait in view(game, account).waiting:
                if wait.question.sealed and wait.accounts[0] == account:
                    self.send(name, write(wait.lines[0]), True, roll)

    @rule(by=st.sampled_from(PLAYERS), text=commands(["go aggro on FOE", "manipulate PC", "read a sitch"]), roll=dice)
    def make_an_offer(self, by, text, roll):
        self.send(by, text, False, roll)

    @rule(by=st.sampled_from(PLAYERS), text=commands(["help PC on their last roll"]), roll=dice)
    def help_late(self, by, text, roll):
        drawn = [event for event in self.send(by, text, False, roll).played.events if isinstance(event.fact, e.Drawn)]
        assert [event.entry for event in drawn] in ([], [self.seats.game.last_entry])

    @rule(by=st.sampled_from([*PLAYERS, "mc", "fay"]), text=commands(ANSWERS), private=st.booleans(), roll=dice)
    def answer(self, by, text, private, roll):
        self.send(by, text, private, roll)

    @rule(by=st.sampled_from(PLAYERS), text=commands(CAMPAIGN), private=st.booleans())
    def between_battles(self, by, text, private):
        self.send(by, text, private)

    @rule(text=commands(RULINGS), private=st.booleans())
    def ruling(self, text, private):
        self.send("mc", text, private)

    @rule(hours=st.sampled_from([49, 100]))
    def time_passes(self, hours):
        said = self.seats.wait(hours)
        assert not said.public
        self.before_latest, self.lines = None, list(self.offers(said, "", self.seats.game))

    @precondition(lambda self: self.lines)
    @rule(index=st.integers(0, 20), roll=dice)
    def a_line_to_copy_is_accepted(self, index, roll):
        by, line, private = self.lines[index % len(self.lines)]
        said = self.send(by, line, private, roll)
        assert not said.refused, (by, line, said.to(by))

    @precondition(lambda self: self.seats.game.offers)
    @rule(index=st.integers(0, 20), private=st.booleans())
    def an_offer_can_be_taken_up(self, index, private):
        game = self.seats.game
        taken = list(game.offers.values())[index % len(game.offers)]
        name = game.accounts[game.addressees(taken)[0]]
        said = self.send(name, write(offers.example(taken)), private)
        assert not said.refused, said.to(name)

    @precondition(lambda self: self.before_latest is not None)
    @rule()
    def undoing_the_latest_entry_restores_the_state(self):
        before = self.before_latest
        assert not self.send("mc", "undo last", True).refused
        assert essence(self.seats.game) == essence(before)

    @invariant()
    def numbers_stay_in_range(self):
        game = self.seats.game
        for sheet in game.sheets.values():
            assert 0 <= sheet.harm_left <= sheet.harm_max
            assert all(-3 <= value <= 3 for value in sheet.stats.values())
            assert all(-3 <= value <= 3 for value in sheet.hx.values())
            assert all(count > 0 for count in sheet.counters.values())
            assert (sheet.status == "untenable") == (sheet.in_play and sheet.harm_left == 0)
        assert all(npc.harm_taken >= 0 for npc in game.npcs.values())
        assert all(effect.amount == 1 for effect in game.effects.values() if effect.on == "hold")
        assert all(effect.aside in (None, *game.entries) for effect in game.effects.values())

    @invariant()
    def each_side_is_in_once_and_strikes_once(self):
        for entry in self.seats.game.entries.values():
            names = [side.character for side in entry.sides]
            assert len(set(names)) == len(names)
            if entry.is_conflict and entry.outcome:
                assert all(side.roll and side.final for side in entry.sides)
                assert len(entry.outcome.blows) == sum(side.enemy in names for side in entry.sides)

    @invariant()
    def no_open_move_lacks_a_question(self):
        game = self.seats.game
        asked = {question.entry for question in game.questions.values() if question.kind not in ("untenable", "call")}
        assert asked == {*game.entries, *([game.session.entry] if game.session.stage == "ending" else [])}
        assert all(game.addressees(question) for question in game.questions.values())

    def teardown(self):
        """Replaying the log gives the live state, and the game can always be played out."""
        for _ in range(80):
            game = self.seats.game
            if not game.questions:
                break
            question = next(iter(game.questions.values()))
            account = game.addressees(question)[0]
            if question.called:
                self.seats.mc(f"reject {question.entry}")
                continue
            wait = next(each for each in view(game, account).waiting if each.question.id == question.id)
            said = self.send(game.accounts[account], write(wait.lines[0]), True)
            assert not said.refused, (write(wait.lines[0]), said.to(game.accounts[account]))
        assert not self.seats.game.questions
        bridge = self.seats.table.bridge
        with bridge.deps.store.read() as tx:
            replayed = log.load(tx, 1, from_snapshot=False).game
        live = bridge.referee.cache.heads[1].game if 1 in bridge.referee.cache.heads else replayed
        assert replayed == live == self.seats.game


TestReferee = Referee.TestCase
TestReferee.settings = settings(
    max_examples=int(os.environ.get("STATEFUL_GAMES", "20")),
    stateful_step_count=50,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],  # shrinking a whole game takes minutes
    suppress_health_check=list(HealthCheck),
)
