"""Commands grown from the grammar, with names chosen to be mistaken for something else."""

from hypothesis import strategies as st

from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.state import Term, Weapon
from tests.commands.table import NPCS, PCS, RULEBOOK

AWKWARD = (
    *(
        "Tum Tum",
        "Zoë",
        "O'Neil",
        "凯勒",
        "Жора",
        "R2-D2",
        "50 Cent",
        "Dr. No",
        "Smith, Jr",
        "<script>",
        "a: b",
        "#1 Fan",
    ),
    *("Pick", "Gun for Hire", "Rock and Roll", "Hard Harry", "Big Drop", "Control", "Yield", "Status", "Cat", "End"),
    *(
        "Harm",
        "Hold",
        "Small Tim",
        "Rex (old)",
        "+1",
        "3-harm",
        "Dan Brown",
        "Keeler's gang",
        "van der Berg",
        "the Law",
    ),
)
names = st.sampled_from(PCS + NPCS + AWKWARD)
things = st.sampled_from(("shotgun", "big knife", "AK-47", ".38", "12 gauge", "hand grenade", "hot sauce", "Épée"))
accounts = st.sampled_from(("ana", "Mollisol", "two words", "_x_", "-x-", "Bob Jr.", "for", "a:b", "Жора"))
urls = st.sampled_from(("https://forum.example/threads/rust--valley.12/", "http://localhost:8000/t/x/3/?page=2#post-9"))
texts = st.sampled_from(("the pump house", "under the bridge, vs the wall", "pick a door: left", "3 miles out"))
reasons = st.sampled_from(("wounded", "sitch", "help for Bish", "pick 2, then end", "hard cover"))
entries = st.integers(1, 9999)
amounts = st.integers(0, 99)


def maybe(strategy):
    return st.none() | strategy


def several(strategy, least=0, most=3):
    return st.lists(strategy, min_size=least, max_size=most, unique=True).map(tuple)


def weapons(name):
    return st.builds(Weapon, name, amounts, st.booleans()) | st.builds(Weapon, name, st.just(0), stun=st.just(True))


def choices(options, least=0):
    def one(option):
        ally = maybe(names) if option.needs_ally else st.none()
        return st.builds(c.Choice, st.just(option.name), ally, maybe(names) if option.needs_enemy else st.none())

    return several(st.one_of(*map(one, options)), least) if options else st.just(())


def acts(move):
    return st.builds(
        c.Act,
        st.just(move.name),
        who=maybe(names),
        enemy=st.none() if move.stat == "hx" else maybe(names),
        ally={"none": st.none(), "optional": maybe(names), "needed": names}[move.ally]
        if move.stat != "hx"
        else st.sampled_from(PCS),
        weapon=maybe(things | st.just("gang")),
        prize=maybe(names | things) if move.flow == "conflict" and move.ally == "none" else st.none(),
        modifiers=modifiers,
        orders=st.booleans(),
        then=thens,
        choices=choices(move.options),
        entry=maybe(entries),
    )


modifiers = several(st.builds(Term, reasons | st.just("modifier"), st.integers(-3, 3)))
thens = st.sampled_from((None, "end", "fight on"))
which = entries | names | st.just("last")
sizes = st.integers(0, 3)
stats = st.sampled_from(RULEBOOK.stats)
numbers = st.builds(
    c.Numbers,
    weapons(st.just("")),
    maybe(amounts),
    maybe(sizes),
    st.sampled_from((None, "terrible harm", "little harm")),
    thens,
)
clocks = st.just((None, None)) | st.tuples(amounts, maybe(st.integers(1, 99)))
sheets = clocks.flatmap(
    lambda clock: st.builds(
        c.SheetLines,
        st.dictionaries(stats, st.integers(-3, 3)),
        maybe(amounts),
        several(weapons(things)),
        several(things),
        *map(st.just, clock),
        st.dictionaries(names, st.integers(-3, 3), max_size=3),
        maybe(names),
        maybe(several(stats)),
        maybe(st.builds(c.Numbers, maybe(weapons(st.just(""))), maybe(amounts), maybe(st.integers(1, 3)))),
        maybe(sizes),
        st.dictionaries(st.sampled_from((*RULEBOOK.moves, "battle moves")), stats, max_size=2),
    )
).filter(lambda lines: lines != c.SheetLines())
with_options = [move for move in RULEBOOK.moves.values() if move.options]

moves = st.one_of(*map(acts, (*RULEBOOK.moves.values(), *RULEBOOK.plain_rolls.values())))
characters = st.builds(c.Join, names, sheets.filter(lambda lines: lines.harm_left != 0), maybe(accounts)) | st.builds(
    c.ChangeSheet, sheets, maybe(names)
)
others = st.one_of(
    st.builds(c.Act, st.none(), maybe(names), maybe(names), modifiers=modifiers, entry=maybe(entries)),
    st.builds(c.RollDice, st.integers(1, 100), st.integers(2, 1000), modifiers, maybe(names)),
    st.builds(c.Answer, st.one_of(*(choices(m.options, 1) for m in with_options)), maybe(entries), maybe(names), thens),
    st.builds(c.Say, texts, maybe(entries), maybe(names)),
    st.builds(c.Yield, maybe(entries), maybe(names), maybe(names)),
    st.builds(c.SpendHold, choices(RULEBOOK.moves["keep an eye out"].options), maybe(names)),
    st.builds(c.FireOverwatch, maybe(names), maybe(names), maybe(things), maybe(names)),
    st.builds(c.Mark, st.sampled_from(("xp", "barter", "angel kit")), st.integers(-999, 999), maybe(names)),
    st.builds(c.Show, st.sampled_from(("status", "moves", "help", "queue"))),
    st.builds(c.Show, st.just("help"), st.sampled_from(tuple(RULEBOOK.moves))),
)
rulings = st.one_of(
    st.builds(c.StartGame, names, maybe(urls)),
    *(st.builds(kind, maybe(urls)) for kind in (c.AddThread, c.RemoveThread)),
    *(st.builds(kind, names) for kind in (c.Retire, c.Out, c.Clear)),
    *(st.builds(kind, which) for kind in (c.Undo, c.Redo, c.Approve)),
    st.builds(c.AddMc, accounts),
    st.builds(c.Hand, names, accounts),
    st.builds(c.WriteNpc, names, numbers),
    st.builds(c.NameEnemy, maybe(which), names),
    st.builds(c.Adjust, maybe(which), several(st.tuples(names, amounts), 1)),
    st.builds(c.Reject, maybe(which), texts),
    st.builds(c.Reject, maybe(entries | st.sampled_from(PCS))),
    st.builds(
        c.Harm, several(names, 1), maybe(st.builds(Weapon, st.just(""), amounts)), maybe(names), ap=st.booleans()
    ),
    st.builds(c.Heal, several(names, 1), st.integers(1, 99)),
    st.builds(
        c.Give,
        names,
        st.sampled_from(("forward", "ongoing", "choice", "hold")),
        st.integers(-10, 10),
        reasons | st.just(""),
    ),
    st.sampled_from((c.EndBattle(), c.Approve(everything=True))),
    st.builds(c.SetRule, st.just("stats"), st.sampled_from(("grit", "nerve, wits, heart"))),
    st.builds(c.SetRule, st.just("xp"), st.sampled_from(("on miss", "on highlights", "off"))),
    st.builds(c.SetRule, st.just("harm"), st.sampled_from(("on", "off"))),
    st.builds(c.SetRule, st.just("improve at"), st.integers(1, 99).map(str)),
    st.builds(c.DropMove, st.sampled_from(("dig", "eye for trouble"))),
    st.builds(c.Set, st.just("approval"), st.sampled_from(("conflicts", "all", "off"))),
    st.builds(c.Set, st.just("remind"), maybe(st.integers(1, 8760))),
    st.builds(c.Set, st.sampled_from(("start harm", "comeback harm")), st.integers(1, 99)),
    st.builds(c.Set, st.just("default npc"), maybe(numbers)),
    st.builds(c.Set, st.just("replies"), maybe(urls)),
)
