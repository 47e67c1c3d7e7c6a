"""What a printed move's numbers come to. Every wording here is made up."""

import pytest

from forum_bridge.built_in import built_in
from forum_bridge.rules.model.moves import BATTLE_MOVES, Grant
from forum_bridge.rules.printed.moves import pasted
from forum_bridge.rules.printed.phrases import Lexicon

XP = Grant("counter", 1, name="xp")


def printed(text):
    return pasted("gambit", text, Lexicon(built_in().stats, ("fuel",), built_in().moves, conditions=["afraid"]))


def read(text):
    return printed(text).move


def miss(sentence, trigger="When you bar the door"):
    return read(f"{trigger}, roll+cool. On a miss, {sentence}").miss


@pytest.mark.parametrize(
    ("sentence", "effects"),
    [
        ("take +1 forward.", [Grant("roll", 1)]),
        ("you slip, and you take −2ongoing.", [Grant("roll", -2, lasts="ongoing")]),
        ("take -1 ongoing until you sleep.", [Grant("roll", -1, lasts="ongoing")]),
        ("take -1 for the rest of the fight.", [Grant("roll", -1, lasts="battle")]),
        ("take +1 forward against them.", [Grant("roll", 1, against="enemy")]),
        ("take +1 forward (against wolves).", [Grant("roll", 1, named=True)]),
        ("take -1 ongoing to climbing.", [Grant("roll", -1, lasts="ongoing", named=True)]),
        ("take -1 ongoing to weird rolls.", [Grant("roll", -1, lasts="ongoing", stats=("weird",))]),
        ("take +1 forward to go aggro or sucker.", [Grant("roll", 1, moves=("go aggro", "sucker"))]),
        ("if you run at once, take +1 forward.", [Grant("roll", 1, named=True)]),
        ("you inflict +1harm.", [Grant("inflict", 1)]),
        ("take 1 less harm.", [Grant("suffer", -1)]),
        ("you get +1 armor forward.", [Grant("armor", 1)]),
        ("take 2-harm from the splinters.", [Grant("harm", 2)]),
        ("it gives; suffer 1 harm (ap) and mark experience.", [Grant("harm", 1, ap=True), XP]),
        ("take 2-harm, ignoring armour.", [Grant("harm", 2, ap=True)]),
        ("you rest. Heal 1.", [Grant("heal", 1)]),
        ("carry 1 forward.", [Grant("roll", 1)]),
        ("take -2 on your roll.", [Grant("roll", -2)]),
        ("take +1 if you obey.", [Grant("roll", 1, named=True)]),
        ("they waver, and if they obey, take +1 forward.", [Grant("roll", 1, named=True)]),
        ("gain another fuel.", [Grant("counter", 1, name="fuel")]),
        ("take -1 right now.", [Grant("roll", -1)]),
        ("you shake: take -1 ongoing, until you eat or drink.", [Grant("roll", -1, lasts="ongoing")]),
        ("say what they want, and take +1 forward.", [Grant("roll", 1)]),
        ("you get +1choice.", [Grant("picks", 1)]),
        ("the latch does 2-harm to you.", [Grant("harm", 2)]),
        ("it costs you 1 fuel.", [Grant("spend", 1, name="fuel")]),
        ("they pay you 2 fuel.", [Grant("counter", 2, name="fuel")]),
        ("add an extra fuel to the pool.", [Grant("counter", 1, name="fuel")]),
        ("gain two [scrap].", [Grant("counter", 2, name="scrap")]),
        ("mark an experience circle.", [XP]),
        ("you are healed of all harm.", [Grant("heal", 10)]),
        ("the MC holds 2, to spend when it hurts.", [Grant("hold", 2, "mc")]),
        ("shift Cool down.", [Grant("shift", -1, name="cool")]),
        ("take -1 hard permanently.", [Grant("shift", -1, name="hard")]),
        ("take -1 hard until you sleep.", [Grant("roll", -1, lasts="ongoing", stats=("hard",))]),
        ("take -1 hard forward.", [Grant("roll", -1, stats=("hard",))]),
        ("mark Afraid.", [Grant("condition", 1, name="afraid")]),
        ("clear 1-dread.", [Grant("counter", -1, name="dread")]),
        ("ring the bell to take +1 forward.", [Grant("roll", 1)]),
        ("take +1 forward and +1 armor forward.", [Grant("roll", 1), Grant("armor", 1)]),
        ("everyone with you takes +1 forward.", [Grant("roll", 1, "others", named=True)]),
        ("your gang gets +1 armor for the battle.", [Grant("armor", 1, "gang", lasts="battle")]),
        ("the guard notices: -1 forward.", [Grant("roll", -1)]),
        ("mark xp (in addition to any for the miss).", [XP]),
        ("one bystander takes +1 forward.", [Grant("roll", 1, "ally")]),
        ("your gang digs in, gaining +1 armor.", [Grant("armor", 1, "gang")]),
        ("take +1 forward for the next time you sing.", [Grant("roll", 1, named=True)]),
        ("lose 2 fuel.", [Grant("counter", -2, name="fuel")]),
        ("take 1-harm (ap). If they notice you, take -1 ongoing.", [Grant("harm", 1, ap=True)]),
    ],
)
def test_what_surely_happens_to_the_roller_is_applied(sentence, effects):
    assert list(miss(sentence).effects) == effects


@pytest.mark.parametrize(
    ("trigger", "sentence", "effects"),
    [
        ("When you curse someone", "they take 2-harm.", [Grant("harm", 2, "enemy")]),
        ("When you curse someone", "you deal 1-harm (ap) to them.", [Grant("harm", 1, "enemy", ap=True)]),
        ("When you coach someone", "they take +1 forward.", [Grant("roll", 1, "ally")]),
        ("When you spar with a friend", "you both mark xp.", [XP, Grant("counter", 1, "ally", name="xp")]),
        ("When you bandage someone", "heal 2 harm.", [Grant("heal", 2, "ally")]),
        ("When you drain someone", "heal 2 harm.", [Grant("heal", 2)]),
        (
            "When you trust someone",
            "you both add +1 to your Hx with each other.",
            [Grant("hx", 1), Grant("hx", 1, "ally")],
        ),
        ("When you trust someone", "they set their Hx with you to +2.", [Grant("set hx", 2, "ally")]),
        ("When you trust someone", "you each get -1Hx with the other.", [Grant("hx", -1), Grant("hx", -1, "ally")]),
        ("When you trust someone", "you mark xp and so do they.", [XP, Grant("counter", 1, "ally", name="xp")]),
        ("When you trip someone", "you take +1 forward; they take -1.", [Grant("roll", 1), Grant("roll", -1, "enemy")]),
        ("When you charm someone", "they hold 2 over you.", [Grant("hold", 2, "enemy")]),
        ("When you charm someone", "take a String on them.", [Grant("counter", 1, against="enemy", name="strings")]),
        ("When you beg someone", "you owe them a Debt.", [Grant("counter", 1, "enemy", "enemy", name="debts")]),
        ("When you snare someone", "the wire inflicts 2-harm on them.", [Grant("harm", 2, "enemy")]),
        ("When you coach someone", "add +2 to their roll.", [Grant("roll", 2, "ally")]),
        ("When you trust someone", "take +1Hx.", [Grant("hx", 1)]),
        ("When you dare someone", "they laugh, take -1 forward against them.", [Grant("roll", -1, against="enemy")]),
        ("When you cue an ally", "they take +1 forward against them.", [Grant("roll", 1, "ally", "enemy")]),
        ("When you doubt someone", "lower your Hx with them by 1.", [Grant("hx", -1)]),
        ("When you confide in someone", "take -1 Hx with them.", [Grant("hx", -1)]),
    ],
)
def test_the_other_person_is_a_patient_or_a_victim(trigger, sentence, effects):
    assert list(miss(sentence, trigger).effects) == effects


@pytest.mark.parametrize(
    "sentence",
    [
        "if they see you, take -1 forward.",
        "you may mark experience.",
        "they take 2-harm.",
        "they break in and take 2-harm.",
        "the neighbours wake and take -1 forward.",
        "you force them to kneel and take 1-harm.",
        "you both take 1-harm.",
        "you don't take 1-harm.",
        "take 1-harm for each door.",
        "take 1d6 harm.",
        "take s-harm.",
        "go on as though you'd rolled a 10+.",
        "gain a String on the landlord.",
        "mark Sleepy.",
        "mark a condition.",
        "those who follow take -1 forward.",
        "reroll one die.",
        "gain +1 hard.",
        "refill your fuel.",
        "the harm is negated.",
        "the smoke gives your allies advantage.",
        "your blows do 2-harm.",
        "heal 1 of their wounds.",
        "you fall. If it is far, scream. Take 2-harm.",
        "you fall. Either way, mark experience.",
        "take 1-harm. On a 9-, take 2-harm.",
        "take -1 forward. At night, take -2 forward instead.",
        "take +1 ongoing. This lasts until dawn.",
        "take 2-harm (close, ap).",
        "take 2-harm. Armor is no help.",
        "take 1-harm. On a 9-, you shrug off the harm.",
        "you may push on. Take 1-harm.",
        "at your option, push on but take 1 harm.",
        "pick your poison: take 1-harm, take -1 forward.",
        "tell them: take -1 forward.",
        "you make your friend stumble and take 1-harm.",
        "you reach your friend. Heal 2 harm.",
        "you fall. On snake eyes, you break. Take 2-harm.",
        "you fall. Otherwise, you stand. Heal 1.",
        "you fall.\nWhen a friend follows, they try too. On a miss, take 1-harm.",
    ],
)
def test_what_is_not_sure_is_left_to_the_table(sentence):
    assert not miss(sentence).effects
    assert sentence.rstrip(".").split()[-1] in " ".join(printed(f"Roll+cool. On a miss, {sentence}").left)


def swap(*moves, **more):
    return Grant("swap", 0, moves=moves, stats=("cool",), name="hard", **more)


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("When you escape, or when you bait a trap, roll+hard instead of roll+cool.", [swap("escape", "bait a trap")]),
        ("You may hunt prey using Hard rather than Cool.", [swap("hunt prey")]),
        ("When you escape from an NPC on foot, roll+hard instead of +cool.", [swap(named=True)]),
        ("In battle, use hard instead of cool.", [swap(BATTLE_MOVES)]),
        ("When you escape, roll+hard instead of +cool, unless you are hurt.", [swap(named=True)]),
        ("Gambit: you get +1sharp (sharp+2).", [Grant("stat", 1, name="sharp", most=2)]),
        ("Whenever you deal harm, deal 1 more harm.", [Grant("inflict", 1)]),
        ("Against machines, you inflict +1harm.", [Grant("inflict", 1, named=True)]),
        ("You can turn to stone. You have +1 armor.", [Grant("armor", 1, named=True)]),
        ("You get +1 armor. This only applies at night.", [Grant("armor", 1, named=True)]),
        ("Your hide gives you 1-armor, which adds to what you wear.", [Grant("armor", 1)]),
        ("You have +1 armor. When cornered, you get +1 armor.", [Grant("armor", 1), Grant("armor", 2, named=True)]),
        ("When you suffer harm, reduce it by 1.", [Grant("suffer", -1)]),
        ("You get +1 armor (max 2-armor).", [Grant("armor", 1, most=2)]),
        ("You are tough, and whenever you take harm you take 1 harm less.", [Grant("suffer", -1)]),
        ("With a spear, you get +1 to assault.", [Grant("roll", 1, moves=("assault",), named=True)]),
        ("+1 to escape when you are alone.", [Grant("roll", 1, named=True)]),
        ("In battle you fight as a large gang.", [Grant("size", 3)]),
        ("Take +1 whenever you read a sitch.", [Grant("roll", 1, moves=("read a sitch",))]),
        ("When you follow a lead, take +2 instead of +1.", [Grant("roll", 2, named=True, instead_of=1)]),
        ("When you escape, roll+hard, not +cool.", [swap("escape")]),
        ("For battle moves, use hard in place of cool.", [swap(BATTLE_MOVES)]),
        ("When you escape, subtract 1 from your roll.", [Grant("roll", -1, moves=("escape",))]),
        ("With an axe, add 1 to the harm you inflict.", [Grant("inflict", 1, named=True)]),
        ("Your sharp goes up by 1 (max +2).", [Grant("stat", 1, name="sharp", most=2)]),
        ("You have 1-armor, even asleep.", [Grant("worn armor", 1)]),
        ("You get +1 armor, and if you wear a coat it is lost.", [Grant("armor", 1, named=True)]),
        ("You fight like a small gang.", [Grant("size", 1)]),
        ("In a brawl you are a small gang.", []),
        ("Allies who stand by you get -1 armor.", []),
        ("When you escape, you get +1 hold.", [Grant("picks", 1, moves=("escape",), on_hit=True)]),
        ("When you escape you always get +1 hold, even on a 6-.", [Grant("picks", 1, moves=("escape",))]),
        ("When you read a sitch, ask 1 extra question.", [Grant("picks", 1, moves=("read a sitch",))]),
        ("When you escape, treat a miss as a 7-9.", [Grant("result", 7, moves=("escape",))]),
        ("When you escape, count a 7-9 as a 10+.", [Grant("result", 10, moves=("escape",), on_hit=True)]),
        ("In the dark, you help as though you'd rolled a 10+.", [Grant("result", 10, named=True)]),
        (
            "Spend 1 fuel to take a 12+ instead of rolling.",
            [Grant("spend", 1, named=True, name="fuel"), Grant("result", 12, named=True)],
        ),
        ("You have advantage when you escape.", [Grant("advantage", 1, moves=("escape",))]),
        ("All Drifters start with +1 Hot (max +3).", [Grant("stat", 1, name="hot", most=3)]),
        ("If you sing, roll +Hard on ballads instead of +Cool.", [swap(named=True)]),
        ("You can juggle. In addition, you get +1 to escape.", [Grant("roll", 1, moves=("escape",))]),
        ("When you escape, a miss counts as a 7-9.", [Grant("result", 7, moves=("escape",))]),
        ("Your faith counts as Armor 1.", [Grant("worn armor", 1)]),
        (
            "When you escape, you may spend 1 fuel to treat your roll as a 10+.",
            [
                Grant("spend", 1, moves=("escape",), named=True, name="fuel"),
                Grant("result", 10, moves=("escape",), named=True),
            ],
        ),
        (
            "At sea, a miss becomes a 7-9, a 7-9 becomes a 10+.",
            [Grant("result", 7, named=True), Grant("result", 10, named=True, on_hit=True)],
        ),
        ("When you read a person by night, roll+hard.", [Grant("swap", 0, named=True, name="hard")]),
        ("Your gang gets +1 armor.", [Grant("armor", 1, "gang")]),
        ("Your hide counts as 1-armor.", [Grant("worn armor", 1)]),
        ("Your attacks ignore armor.", [Grant("inflict", 0, ap=True)]),
        ("While you are drunk, you have +1hard.", [Grant("roll", 1, stats=("hard",), named=True)]),
    ],
)
def test_an_effect_stands_by_itself_only_if_all_that_narrows_it_is_understood(text, standing):
    move = read(text)
    assert list(move.standing) == standing
    assert not move.no_roll.effects
    assert standing or printed(text).left == (text.rstrip("."),)
    assert not (standing and move.no_roll.unapplied)


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("When you bury a friend, mark experience.", [XP]),
        ("Mark experience whenever you lose a bet.", [XP]),
        ("When you take 2-harm, take +1 forward.", [Grant("roll", 1)]),
        ("You may spend 1 fuel to heal 2 harm.", [Grant("spend", 1, name="fuel"), Grant("heal", 2)]),
        ("When you rage, you get +1 armor until the end of the fight.", [Grant("armor", 1, lasts="battle")]),
        (
            "Spend 1 fuel to get armor+1 for the scene, or longer if you like.",
            [Grant("spend", 1, name="fuel")],
        ),
        ("If you are hit, take +1 ongoing until the fight is over.", [Grant("roll", 1, lasts="battle")]),
        ("When you pray, you see a sign. Spend 1 fuel to see another.", []),
        ("Spend 1 fuel to go far. You can instead spend 2 fuel to go further.", [Grant("spend", 1, name="fuel")]),
        ("When you swear a feud, say why. For each day that you let pass, take 1-harm.", []),
        ("When you swear a feud, say why. At dawn, take 1-harm.", []),
        ("When you fall and you take 2-harm, mark xp.", [XP]),
        ("When you spit, deal +1 harm. When you wash, mark xp.", [XP]),
        ("When you gamble, mark xp, or if you prefer, heal 1.", []),
        ("When you mark a condition, take +1 forward.", [Grant("roll", 1)]),
        ("When you lead a charge, those who follow take +1 forward.", [Grant("roll", 1, "others", named=True)]),
        ("When you come back from the dead, take +1 weird.", [Grant("shift", 1, name="weird")]),
        ("When you help someone, they take +2 instead of +1.", [Grant("roll", 1, "ally")]),
        ("When you spend 1 fuel on a feast, mark xp.", [Grant("spend", 1, name="fuel"), XP]),
        ("When you comfort someone, mark xp on a hit.", [XP]),
        ("You may take 1-harm to take +2 to any roll.", [Grant("harm", 1), Grant("roll", 2)]),
    ],
)
def test_a_move_with_no_roll_does_what_follows_its_trigger(text, effects):
    assert list(read(text).no_roll.effects) == effects


@pytest.mark.parametrize(
    ("text", "always", "cases"),
    [
        ("When you win a bet, mark xp. Whenever you lose one, heal 1.", [], [[XP], [Grant("heal", 1)]]),
        ("When you pray, mark xp. If you ignore the sign, take 2-harm.", [XP], [[Grant("harm", 2)], []]),
        ("When you pray, either mark xp or take +1 forward.", [], [[XP], [Grant("roll", 1)]]),
        ("When you pray, bow your head or take 1-harm.", [], [[], [Grant("harm", 1)]]),
        ("Mark xp to fly. Mark xp again to land.", [XP], [[XP], []]),
        ("When you pray, heal 1; mark xp if she answers.", [Grant("heal", 1)], [[XP], []]),
        (
            "When naked, you have 2-armor. When dressed, you have 1-armor.",
            [],
            [[Grant("worn armor", 1, lasts="ongoing")], []],
        ),
        ("When you bluff, if they buy it, mark xp. If they sneer, heal 1.", [], [[XP], [Grant("heal", 1)]]),
        ("If they buy it, mark xp. If they don't, heal 1.", [], [[XP], [Grant("heal", 1)]]),
        (
            "Spend 1 fuel to mark xp, or heal 1.",
            [],
            [[Grant("spend", 1, name="fuel"), XP], [Grant("spend", 1, name="fuel"), Grant("heal", 1)]],
        ),
        ("You get +1 armor against blades, but take +1harm from fire.", [], [[Grant("suffer", 1, named=True)], []]),
        ("Mark xp now. When you lose, heal 1.", [], [[XP], [Grant("heal", 1)]]),
        ("When you pray, name a saint; if she answers, mark xp.", [], [[XP], []]),
        ("Mark xp to call the storm. If it turns on you, take 2-harm.", [XP], [[Grant("harm", 2)], []]),
        ("When you pray, say whether you believe. If you do, mark xp.", [], [[XP], []]),
        ("When you escape by night, roll+hard instead of +cool. On a miss, mark xp.", [], [[XP], []]),
    ],
)
def test_what_hangs_on_a_further_condition_is_picked(text, always, cases):
    move = read(text)
    assert (move.no_roll.picks, list(move.no_roll.effects)) == (1, always)
    assert [list(option.effects) for option in move.options] == cases


def test_naming_a_move_brings_only_the_effects_of_its_first_trigger():
    move = read("When you swing the crane, inflict +1harm. When the crane is hit, take -1 to your roll.")
    assert move.standing == (Grant("inflict", 1, named=True),)
    assert move.when_named == move.standing
    assert [option.effects for option in move.options] == [(Grant("roll", -1),), ()]


def test_this_or_that_in_a_band_is_a_pick():
    move = read("Roll+cool. On a 10+, you are through. On a 7-9, take 1-harm or drop the lamp.")
    assert (move.strong.picks, move.weak.picks, move.weak.effects) == (0, 1, ())
    assert [option.effects for option in move.options] == [(Grant("harm", 1),), ()]


def test_one_option_may_be_for_a_friend_and_another_against_a_foe():
    move = read("When you hex someone, roll+weird. On a hit, pick 1:\n- They take +1 forward.\n- They take 1-harm.")
    assert [option.effects for option in move.options] == [(Grant("roll", 1, "ally"),), (Grant("harm", 1, "enemy"),)]


def test_what_may_follow_from_spending_hold_is_picked():
    move = read(
        "When you nag someone, roll+hot. On a hit, hold 2. Spend your hold to ask. If they agree, they mark xp."
    )
    assert [option.effects for option in move.options] == [(Grant("counter", 1, "ally", name="xp"),), ()]


def test_the_rule_for_resetting_hx_is_not_applied_twice():
    move = read("When you trust someone, take +1 Hx with them. If your Hx is then +4, reset it and mark experience.")
    assert (move.no_roll.effects, move.options, move.no_roll.unapplied) == ((Grant("hx", 1),), (), ())


def test_more_of_the_harm_just_suffered_lands_at_once():
    move = read("When you are shot, roll+harm suffered. On a 10+, take +1harm.")
    assert move.strong.effects == (Grant("harm", 1, ap=True),)


def test_a_bare_spend_is_hold_and_one_plus_one_is_one():
    move = read("When you sing, roll+hot. On a 10+, spend 3. On a 7-9, hold 1+1. Spend 1 to turn a head.")
    assert (move.strong.hold, move.weak.hold) == (3, 1)


def test_the_second_one_of_hold_is_a_bonus_that_waits_to_be_named():
    move = read("Roll+hot. On a 10+, hold 1+1. On a 7-9, hold 1. If your hold was 1+1, take +1 forward.")
    assert (move.strong.effects, move.weak.effects) == ((Grant("roll", 1, named=True),), ())
    assert not move.strong.unapplied


def test_a_list_that_each_band_prints_again_is_one_list():
    move = read("Roll+cool.\n10+: pick two.\n- Run\n- Hide\n- Shout\n7-9: pick one.\n- Run\n- Hide\n- Shout")
    assert (move.strong.picks, move.weak.picks, len(move.options)) == (2, 1, 3)


def test_a_move_with_no_roll_may_give_hold_or_a_choice():
    assert read("At the start of a session, hold 2. Spend your hold to be there.").no_roll.hold == 2
    move = read("When you make camp, choose 1:\n- Heal 1.\n- Take +1 forward.")
    assert (move.no_roll.picks, move.no_roll.effects) == (1, ())
    assert [option.effects for option in move.options] == [(Grant("heal", 1),), (Grant("roll", 1),)]


def test_a_cost_before_the_roll_is_paid_on_every_result():
    move = read("When you burn rubber, spend 1 fuel and roll+cool. On a hit, you are away.")
    assert {band.effects for band in move.every_band} == {(Grant("spend", 1, name="fuel"),)}


def test_in_an_exchange_more_harm_is_for_that_exchange():
    move = read("When you brawl, exchange harm and roll+hard. On a hit, choose 1:\n- Inflict +1harm.\n- Run.")
    assert (move.exchange, move.options[0].inflict, move.options[0].effects) == (True, 1, ())


@pytest.mark.parametrize("opening", ["When you scheme, roll+sharp. On a hit, hold 2.", "When you scheme, hold 2."])
def test_what_hold_buys_may_be_in_a_sentence(opening):
    move = read(f"{opening} Later, spend 1 hold to take +1 forward, or to heal 1.")
    assert [option.effects for option in move.options] == [(Grant("roll", 1),), (Grant("heal", 1),)]


@pytest.mark.parametrize(("more", "total"), [("gain 3 fuel", 3), ("also gain 1 fuel", 2)])
def test_a_narrower_heading_replaces_a_gain_or_adds_to_it(more, total):
    move = read(f"Roll+sharp. On a hit, gain 1 fuel. On a 10+, {more}.")
    assert [band.effects[0].amount for band in (move.strong, move.weak)] == [total, 1]


def test_two_lists_of_what_hold_buys_are_one():
    move = read(
        "When you charm someone, roll+hot. On a hit, hold 2. They can spend your hold by:\n- Kneeling.\n- Paying.\n"
        "For PCs, you can spend your hold:\n- They take +1 forward.\n- They blush."
    )
    assert [option.effects for option in move.options] == [(), (), (Grant("roll", 1, "ally"),), ()]


def test_a_roll_with_something_unknown_and_no_results_is_not_the_moves_own():
    found = printed("When all is lost, roll with Extra Luck.")
    assert found.move.no_roll and "Extra Luck" in found.left[0]


def test_a_count_may_come_before_its_heading():
    move = read("Roll+cool. On a hit, hold 2, or 4 on a 10+.")
    assert (move.strong.hold, move.weak.hold) == (4, 2)
