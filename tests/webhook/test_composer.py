"""The composer builds only tags that mean what was chosen, whatever its query string."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from werkzeug.datastructures import MultiDict

from forum_bridge import bbcode, commands
from forum_bridge.bridge import Rulebooks
from forum_bridge.bridge.table_page import TablePage
from forum_bridge.rules.model import names
from forum_bridge.rules.model.options import options_named
from forum_bridge.rules.model.state import Weapon
from forum_bridge.rules.view import view
from tests.table import FIXTURES, Seats
from webhook import composer

BOOK = Rulebooks([("rust-valley.toml", (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8"))]).common
ODD = ("<script>", "[/quote]@everyone", "Man with No Name", "Unit 7", "Maestro D'", "pick, vs", "Żółć")
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(composer.__file__).parent / "templates"), autoescape=True, undefined=StrictUndefined
)
QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)
words = st.sampled_from(ODD) | st.text(max_size=70) | st.text('ab <>[]()"“,:;+-1#&*\\/\n', max_size=12)


def page_of(seats, tag="move"):
    return TablePage(view(seats.game, None), BOOK, tag, [], 1, 1, [])


@cache
def odd_page():
    seats = Seats()
    seats.post("ana", "sheet: gang 2-harm 1-armor small")
    seats.post("ben", "seize by force vs Dremmer, pick 1, 2, 3", 6, 6)
    page = page_of(seats, "aw")
    like = page.view.sheets[1]
    odd = (replace(like, name=name, account="odd", weapons=(Weapon(name, 2),)) for name in ODD)
    return replace(page, view=replace(page.view, sheets=(*page.view.sheets, *odd)))


def shown(page, **args):
    return composer.context(page, MultiDict(args))


def html(context):
    return TEMPLATES.get_template("composer.html").render(composer=context)


def read(page, tag, syntax=bbcode.XENFORO):
    (found,) = bbcode.find_tags(f"Before. {tag} After.", page.tag, syntax).tags
    cast = [sheet.name for sheet in page.view.sheets], [npc.name for npc in page.view.npcs]
    return commands.read(found.text, commands.Vocabulary(page.rulebook, *cast))


@QUICK
@given(st.data(), st.sampled_from([bbcode.XENFORO, bbcode.MISAGO]))
def test_every_choice_gives_a_tag_that_means_it(data, syntax):
    page, args = odd_page(), {"stranger": data.draw(st.sampled_from(("", "", "", "Dre", "Lord of the <b>", "for 2")))}
    while field := next((f for f in shown(page, **args)["move"].fields if f.options and f.name not in args), None):
        args[field.name] = data.draw(st.sampled_from(list(field.options)))
    form = shown(page, **args, reason="high (ground)")["move"]
    assert form.tag, form.notes
    act, move = read(page, form.tag, syntax), BOOK.moves[args["move"]]
    assert act.move == move.name
    assert names.key(act.who or "") == (names.key(args["character"]) if args["character"] in ODD else "")
    assert names.key(act.enemy or "") == names.key(args["stranger"] or args["enemy"] if "enemy" in args else "")
    assert names.key(act.weapon or "") == names.key(args.get("weapon", ""))
    assert [(t.reason, t.amount) for t in act.modifiers] == [("high ground", n) for n in [int(args["modifier"])] if n]
    ranked = list(dict.fromkeys(value for name, value in args.items() if name.startswith("pick") and value))
    assert [o.name for choice in act.choices for o in options_named(choice.words, move.options)] == ranked
    allies = {names.key(name) for name in (act.ally, *(choice.ally for choice in act.choices)) if name}
    wanted = args.get("ally") and (move.ally != "none" or any(move.option(name).needs_ally for name in ranked))
    assert allies == ({names.key(args["ally"])} if wanted else set())


@QUICK
@given(
    st.fixed_dictionaries(
        {"modifier": st.just("1") | words, "join_name": words},
        optional=dict.fromkeys(("character", "move", "stranger", "reason", "pick1", "join_gear1", "join_hot"), words),
    )
)
def test_any_query_gives_a_page_with_a_readable_tag_or_a_reason(args):
    context = shown(odd_page(), **args)
    assert "<script" not in html(context)
    assert context["move"].tag or context["move"].notes
    for form, kind in ((context["move"], "Act"), (context["join"], "Join")):
        if form.tag:
            assert type(read(odd_page(), form.tag)).__name__ == kind


@pytest.mark.parametrize("name", ODD)
def test_the_referee_accepts_a_join_line(name):
    seats = Seats()
    form = shown(page_of(seats), join_name=name, join_hard="-2", join_gear1=name, join_harm1="3-harm ap")["join"]
    seats.story("dee", form.tag)
    sheet = seats.game.sheets[names.exact(name, seats.game.sheets)]
    assert (sheet.stats["hard"], sheet.weapons) == (-2, (Weapon(sheet.name, 3, ap=True),))


def test_the_page_tells_the_harm_that_posting_its_tag_brings():
    seats = Seats()
    seats.post("ben", "seize by force vs Dremmer, pick 2, 3, 4", 6, 6)
    context = shown(page_of(seats), enemy="Dremmer", weapon="knife", pick1="terrible harm", pick2="control")
    assert context["odds"]["bands"][1]["lines"] == [
        "Picks terrible harm and control.",
        "Dremmer suffers 2 (knife +2, armor −1, terrible harm +1).",
        "Keeler suffers 2 (Dremmer +3, armor −1).",
    ]
    seats.story("ana", context["move"].tag, 3, 3)
    assert (seats.harm("Dremmer"), seats.harm("Keeler")) == (3, 4)


def test_against_a_pc_the_picks_are_left_out():
    context = shown(page_of(Seats()), enemy="Bish", pick1="control")
    assert context["move"].tag == "[move]seize by force vs Bish with shotgun[/move]"
    assert "private message" in html(context) and "1st pick" not in html(context)
    assert [band["lines"] for band in context["odds"]["bands"]] == [[], [], []]


def test_following_orders_is_offered_only_to_whoever_holds_one():
    seats = Seats()
    assert "orders" not in shown(page_of(seats), orders="on")["move"].tag
    seats.post("ben", "keep an eye out", 6, 6)
    seats.post("ben", "spend hold: order for Keeler")
    context = shown(page_of(seats), orders="on")
    assert "following orders" in context["move"].tag
    assert context["odds"]["bands"][0]["throws"] == 21


def test_a_game_with_no_characters_offers_only_joining():
    seats = Seats(fresh=True)
    seats.post("mc", "start game Dust")
    page = html(shown(page_of(seats), join_name="Keeler"))
    assert 'id="join-tag"' in page and 'id="tag"' not in page
