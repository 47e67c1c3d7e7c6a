"""The composer agrees with the referee, and writes only tags that mean what was chosen."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.bridge import Rulebooks
from forum_bridge.bridge.table_page import TablePage
from forum_bridge.rules import forecast
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import Gear, Weapon
from forum_bridge.rules.view import view
from tests.table import Seats
from webhook import composer

ODD = ("<script>", "[/quote]@everyone", "Man with No Name", "Unit 7", "Maestro D'", "pick, 2", "Żółć")
SEIZE = {"move": "seize by force", "enemy": "Dremmer"}
words = st.sampled_from(ODD) | st.text(max_size=70) | st.text('ab <>[]()"“,:;+-1#&*\\/\n', max_size=12)


def page_of(game, rulebook=None):
    table = view(game, None)
    rulebook = rulebook or Rulebooks().common
    return TablePage(view=table, rulebook=rulebook, tag="move", log=[], page=1, pages=1, wanted=None, harm=[])


def draft(game, rulebook=None, **args):
    return composer.play(page_of(game, rulebook), args, [sheet for sheet in game.sheets.values() if sheet.in_play])


def text(line):
    return "".join(part if isinstance(part, str) else part.text for part in line)


def bands(written):
    return [[*map(text, outcome.told), *outcome.rest] for outcome in written.forecast.outcomes]


def choices(written, name="move"):
    return list(next(field.options for field in written.form.fields if field.name == name))


def met():
    """Dremmer has shown his numbers."""
    seats = Seats()
    seats.post("ben", "seize by force vs Dremmer, pick 2, 3, 4", 6, 6)
    return seats


def test_the_forecast_is_in_the_referees_words():
    written = draft(met().game, **SEIZE, weapon="knife", pick1="terrible harm", pick2="control", prize="the truck")
    assert written.tag == (
        "[move]as Keeler, seize the truck by force vs Dremmer with knife, pick terrible harm, control[/move]"
    )
    assert [each.percent for each in written.forecast.outcomes] == [42, 42, 17]
    assert bands(written)[0][-1] == "Then it waits for ana to pick 1 more for Keeler."
    assert bands(written)[1][:3] == [
        "Keeler picks terrible harm and control.",
        "Dremmer suffers 2 (knife 2 − armor 1 + terrible harm 1), 3 harm taken in all.",
        "Keeler suffers 2 (Dremmer 3 − armor 1). Harm 4 of 6 left.",
    ]


def test_it_starts_on_an_open_question_and_warns_of_another_move():
    seats = met()
    seats.post("ana", "seize by force vs Dremmer", 3, 3)
    written = draft(seats.game, **SEIZE)
    assert (written.tag, "unfinished move" in written.warning, "#2" in written.warning) == ("", True, True)
    written = draft(seats.game)
    assert (written.form.fields[1].value, written.tag, written.warning) == ("#2 pick 2 for Keeler", "", "")
    assert not seats.story("ana", draft(seats.game, pick1="control", pick2="frighten").tag).refused
    assert not draft(seats.game).warning


def test_it_never_moves_on_to_another_players_character():
    seats = Seats()
    seats.post("ben", "rename Doc")
    assert "as Doc" in draft(seats.game, character="Bish").tag
    seats.mc("retire Doc")
    written = draft(seats.game, character="Doc")
    assert (written.tag, written.form.fields[0].value) == ("", "Doc") and "Doc is retired" in written.warning


def test_hold_is_foretold_once():
    assert bands(draft(Seats().game, move="keep an eye out"))[0] == ["Keeler has 3 hold."]


@pytest.mark.parametrize(
    ("enemy", "approval", "waits"),
    [("Bish", "conflicts", True), ("Bish", "off", False), ("Dremmer", "conflicts", False), ("Dremmer", "all", True)],
)
def test_harm_that_would_wait_for_the_mc_is_said_to(enemy, approval, waits):
    seats = met()
    seats.mc(f"set approval {approval}")
    seats.post("ana", "stand overwatch for Marie, pick 1, 2", 6, 6)
    written = draft(seats.game, move="fire overwatch", enemy=enemy)
    assert ("until the MC approves" in bands(written)[0][-1]) is waits
    assert (f"{enemy} suffers" in seats.story("ana", written.tag).public) is not waits


@pytest.mark.parametrize(("character", "enemy"), [("Keeler", "Bish"), ("Bish", "Keeler"), ("Bish", "")])
def test_either_side_of_a_sealed_conflict_is_warned(character, enemy):
    seats = Seats()
    seats.post("ana", "seize by force vs Bish", 3, 3)
    assert ("is in #1 already" if enemy else "#1 a sealed conflict") in draft(
        seats.game, character=character, enemy=enemy
    ).warning


def test_a_third_pc_gets_a_line_that_joins_the_conflict():
    seats = Seats()
    seats.post("ana", "seize the case by force vs Bish", 3, 3)
    written = draft(seats.game, character="Marie", move="seize by force", enemy="Keeler")
    assert not written.warning and "Marie joins" in seats.story("cy", written.tag).public


def test_a_bonus_that_a_conflict_may_hold_is_not_counted():
    seats = met()
    seats.post("ben", "help Keeler", 6, 6)
    assert draft(seats.game, **SEIZE).forecast.outcomes[0].percent > 42
    seats.post("ana", "seize by force vs Marie", 3, 3)
    told = draft(seats.game, **SEIZE).forecast
    assert (told.outcomes[0].percent, told.roll) == (42, "2d6, hard +2")
    assert told.uncounted and all("#3 may be using it" in each for each in told.uncounted)


def test_a_slip_in_a_name_is_questioned_unless_it_is_quoted():
    game = met().game
    assert "Did you mean Dremmer?" in draft(game, stranger="Dremer").warning
    assert 'vs "Dremer"' in draft(game, stranger="“Dremer”").tag
    assert "not Dremmer" in draft(game, enemy="Dremmer", stranger="Rook").form.notes[0]


@pytest.mark.parametrize("name", ["Last", "MC", "13", "keeler", "Dremmer"])
def test_a_name_that_the_referee_would_refuse_gives_a_warning(name):
    written = composer.join(page_of(met().game), {"join_name": name})
    assert (written.tag, bool(written.warning)) == ("", True)


@pytest.mark.parametrize("name", ODD)
def test_the_referee_accepts_a_join_line(name):
    seats = Seats()
    args = {"join_name": name, "join_hard": "-2", "join_gear1": name, "join_harm1": "3-harm ap", "join_gear2": "coat"}
    seats.story("dee", composer.join(page_of(seats.game), args).tag)
    sheet = seats.game.sheets[names.exact(name, seats.game.sheets)]
    assert (sheet.stats["hard"], sheet.weapons) == (-2, (Weapon(sheet.name, 3, ap=True),))
    assert sheet.gear == (Gear("coat"),)


@pytest.mark.parametrize(("rated", "armor"), [("", "0"), ("3-harm", "1")])
def test_gear_that_is_typed_with_its_rating_has_that_rating(rated, armor):
    seats = Seats()
    args = {"join_gear1": "shotgun 3-harm", "join_harm1": rated, "join_gear2": "leathers (1-armor)"}
    seats.story("dee", composer.join(page_of(seats.game), {"join_name": "Rook", "join_armor": armor, **args}).tag)
    rook = seats.game.sheets["Rook"]
    assert (rook.armor, rook.weapons, rook.gear) == (1, (Weapon("shotgun", 3),), (Gear("leathers", armor=1),))


def test_the_odds_with_advantage_are_those_of_three_dice():
    written = draft(Seats().game, move="act under fire", edge="advantage")
    assert "with advantage" in written.tag
    assert [(len(each.throws), each.out_of) for each in written.forecast.outcomes] == [
        (113, 216),
        (80, 216),
        (23, 216),
    ]


def test_numbers_that_were_never_shown_are_not_guessed():
    args = {"stranger": "Dremmer", "pick1": "control", "pick2": "frighten"}
    seats = Seats()
    assert bands(draft(seats.game, **args))[1][1:] == [
        "Harm to Dremmer depends on Dremmer's armor and Dremmer's size, which no result has shown.",
        "Harm to Keeler depends on Dremmer's weapon and Dremmer's size, which no result has shown.",
    ]
    seats.post("cy", "seize by force vs Dremmer, pick 2, 3, 4", 6, 6)  # her weapon is ap
    weak = bands(draft(seats.game, **args))[1]
    assert weak[1].startswith("Keeler suffers 2") and "depends on Dremmer's armor, which" in weak[2]


def test_against_a_pc_the_picks_are_left_out():
    written = draft(Seats().game, stranger="Bis", pick1="control")
    assert written.tag == "[move]as Keeler, seize by force vs Bis with shotgun[/move]"
    assert text(written.forecast.heading) == "Keeler · seize by force vs Bish"
    assert "picks are sealed" in written.form.notes[0] and "pick1" not in [each.name for each in written.form.fields]


def test_following_orders_is_offered_only_to_whoever_holds_one():
    seats = Seats()
    assert "orders" not in draft(seats.game, orders="on").tag
    seats.post("ben", "keep an eye out", 6, 6)
    seats.story("ben", draft(seats.game, character="Bish", move="spend hold", pick1="order", ally="Keeler").tag)
    written = draft(seats.game, orders="on")
    assert "following orders" in written.tag and len(written.forecast.outcomes[0].throws) == 21


def test_every_band_of_every_move_says_what_it_does():
    game = met().game
    for move in Rulebooks().common.moves.values():
        written = draft(game, move=move.name, enemy="Dremmer")
        assert all(each.rule or each.told or each.rest for each in written.forecast.outcomes)
        assert len(written.forecast.options) == len(move.options or move.questions)


def test_a_request_costs_only_a_few_runs_of_the_rules(monkeypatch):
    game, runs, decide = met().game, [], forecast.decide
    monkeypatch.setattr(forecast, "decide", lambda *given: runs.append(given) or decide(*given))
    assert draft(game, **SEIZE).tag and 3 < len(runs) <= 8


def test_a_pasted_move_has_odds():
    seats = Seats()
    seats.post("ben", "new move Dig: Roll+sharp. On a 10+, take +1 forward. On a miss, mark experience.")
    written = draft(seats.game, character="Bish", move="dig")
    assert written.forecast.roll.startswith("2d6, sharp") and "Bish marks xp" in bands(written)[2][-1]


@pytest.mark.parametrize(("other", "better"), [("Bish", "1"), ("Bish", "-1"), ("*", "1")])
def test_the_question_at_a_sessions_end_can_be_answered(other, better):
    seats = Seats()
    seats.mc("start session")
    seats.mc("end session")
    written = draft(seats.game, move=choices(draft(seats.game))[0], other=other, better=better)
    assert not seats.story("ana", written.tag).refused and seats.waiting == ["ben", "cy"]


@cache
def odd_game():
    game = met().game.copy()
    like = game.sheets["Bish"]
    game.sheets |= {name: replace(like, name=name, weapons=(Weapon(name[::-1], 2),)) for name in ODD}
    return game


@pytest.mark.parametrize("name", ODD)
def test_any_name_can_be_written(name):
    assert draft(odd_game(), character=name, **SEIZE, modifier="1", reason="high (ground)").tag
    assert draft(odd_game(), enemy=name).tag and draft(odd_game(), move="help", ally=name).tag


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.fixed_dictionaries(
        {"modifier": st.just("1") | words, "join_name": words},
        optional=dict.fromkeys(("character", "move", "stranger", "reason", "prize", "pick1", "join_gear1"), words),
    )
)
def test_any_query_gives_a_tag_or_a_warning(args):
    written, joining = draft(odd_game(), **args), composer.join(page_of(odd_game()), args)
    assert bool(written.tag) != bool(written.warning) and not (joining.tag and joining.warning)


def test_a_characters_own_move_is_theirs_to_compose():
    seats = Seats()
    seats.post("ben", "new move Dig: Roll+sharp. On a hit, choose 1:\n- Who, me?\n- Run for it, then hide!")
    assert "dig" not in choices(draft(seats.game, character="Keeler"))
    written = draft(seats.game, character="Bish", move="dig", pick1="run for it, then hide!")
    assert "run for it" in seats.story("ben", written.tag, 4, 4).public


def test_a_roll_that_a_move_may_raise_is_given_no_odds():
    seats = Seats()
    seats.post("ana", "new move Steady: When you act under fire, treat a miss as a 7-9.")
    seats.post("ana", "yes")
    written = draft(seats.game, move="act under fire")
    assert written.tag and (written.forecast.roll, written.forecast.outcomes) == ("", [])
    assert "odds are not shown" in written.forecast.uncounted[0]


def test_whoever_is_interfered_with_is_called_the_target():
    written = draft(Seats().game, move="interfere")
    assert "Target" in [field.label for field in written.form.fields]
    assert not any("ally" in each.rule for each in written.forecast.outcomes)
