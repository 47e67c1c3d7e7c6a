"""Archiving by private message and from the command line's side."""

import json
import re
import zipfile

import pytest

from forum_bridge.archive import files
from forum_bridge.archive.formats import markdown
from forum_bridge.archive.verify import verify
from forum_bridge.bridge import Bridge, Service, archive_now
from forum_bridge.cli.commands.verify import read_archive
from forum_bridge.forums import MaybeSent, TryLater
from forum_bridge.rules import dice
from forum_bridge.store.lease import Lease
from tests.archive.samples import written
from tests.bridge.board import STATS, Board
from webhook import create_app


@pytest.fixture
def board(tmp_path):
    board = Board(public_url="https://referee.example", archives=tmp_path / "archives")
    board.forum.register("mod", staff=True)
    board.start()
    board.post("ana", "seize vs Dremmer, pick 1, 2, 3")
    return board


def archive(board, by="mod", verb="archive"):
    return board.pm(by, f"{verb} {board.url(board.thread)}")


def locked(board):
    return board.forum.thread(board.thread.id).locked


def saved(board, kind="json"):
    (file,) = board.deps.config.archives.glob(f"*/thread.{kind}")
    return file


@pytest.mark.parametrize("by", ["mod", "mc"])
def test_the_thread_is_summed_up_locked_and_offered_for_download(board, by):
    heard = archive(board, by)
    (seed,) = json.loads(saved(board).read_text("utf-8"))["game"]["seeds"]
    assert locked(board)
    assert all(text in heard.public for text in ("Keeler (ana)", "of 6 left", seed["seed"], seed["digest"]))
    assert seed["rolls"][0]["dice"] == [dice.die(bytes.fromhex(seed["seed"]), 1, place, 6) for place in (0, 1)]
    links = re.findall(r"https://referee.example(/[^\]\"]+)", "\n".join(text for *_, text in heard.replies))
    client = create_app(Service(board.deps)).test_client()
    assert [client.get(link).data for link in links] == [saved(board, kind).read_bytes() for kind in files.FORMATS]
    assert client.get(f"/archives/{'a' * 32}/thread.json").status_code == 404


def test_anyone_else_is_refused(board):
    board.start("Salt Flats", mc="cy", players=())
    for by in ("ana", "cy"):
        assert "Only forum staff" in archive(board, by).to(by)
    assert not locked(board)


def test_an_open_question_is_in_the_way_until_it_is_cleared(board):
    board.post("ana", "seize vs Bish")
    assert "#2 (Keeler, seize by force)" in archive(board).to("mod")
    assert "reject 2" in board.pm("mc", archive(board, "mc").line_for("mc")).to("mc")
    assert not board.pm("mc", "reject 2").refused
    archive(board)
    assert locked(board)


def test_a_revealed_seed_never_rolls_again_even_if_the_thread_stays_open(board):
    board.forum.may_lock = False
    assert "may not lock" in archive(board).to("mod")
    assert saved(board, "epub").exists()
    heard = board.post("ana", "roll 2d6")
    assert ("is archived" in heard.to("ana"), heard.public) == (True, "")


def test_unarchive_lets_play_go_on_with_a_new_seed(board):
    old = board.game().threads[board.thread.id].seed_hash
    archive(board)
    assert archive(board, "ana", "unarchive").refused
    heard = archive(board, "mod", "unarchive")
    new = board.game().threads[board.thread.id].seed_hash
    assert (locked(board), new != old, new in heard.public) == (False, True, True)
    assert "#2 Keeler" in board.post("ana", "roll 2d6").public
    assert archive(board, "mod", "unarchive").refused


def test_unarchive_leaves_someone_elses_lock(board):
    board.forum.lock(board.thread.id)
    archive(board)
    archive(board, "mod", "unarchive")
    assert locked(board)


@pytest.mark.parametrize("call", ["thread", "set_locked", "send"])
@pytest.mark.parametrize("error", [TryLater("down"), MaybeSent("timed out"), KeyboardInterrupt()])
def test_an_interrupted_archive_resumes(board, call, error):
    board.watched.fail(call, error, after=not isinstance(error, TryLater))
    try:
        archive(board)
    except KeyboardInterrupt:
        board.bridge = Bridge(board.deps)
    board.wait(600)
    summaries = [post for post in board.forum.posts(board.thread) if "now retired" in post.text]
    assert (len(summaries), locked(board), saved(board).exists()) == (1, True, True)
    archive(board, "mod", "unarchive")
    assert not locked(board)


def test_no_secret_is_in_any_format(board):
    board.pm("mc", "npc Lurker: 77-harm, 66-armor\nnpc Dremmer: 88-harm, 55-armor")
    for close in (("mc", "reject: never mind"), ("ben", "yield")):
        board.post("ana", "fight free vs Bish")
        board.pm("ana", "pick get away, frighten, little harm\nwhispered aside")
        assert not board.pm(*close).refused
    archive(board)
    with zipfile.ZipFile(saved(board, "epub")) as book:
        texts = [" ".join(book.read(name).decode() for name in book.namelist())]
    for text in [*texts, *(saved(board, kind).read_text("utf-8") for kind in ("html", "md", "json"))]:
        assert "never mind" in text
        for secret in ("Lurker", "77-harm", "88-harm", "55-armor", "get away", "frighten", "whispered"):
            assert secret not in text


def test_the_dice_of_a_conflict_of_three_verify(board):
    board.post("cy", f"join as Marie: {STATS}")
    board.post("ana", "seize vs Bish")
    board.post("cy", "seize vs Bish")
    for player in ("ana", "ben", "cy"):
        board.pm(player, "pick little harm, frighten, control")
    board.pm("mc", "approve")
    archive(board)
    report = verify(read_archive(saved(board), with_story=False))
    assert (report.faults, report.checked) == ([], 4)


def test_a_third_die_is_verified(board):
    board.post("ana", "act under fire with advantage")
    archive(board)
    record = read_archive(saved(board), with_story=False)
    roll = record.game.seeds[0].rolls[-1]
    assert len(roll.dice) == 3 and verify(record).passed
    roll.dice[2] = roll.dice[2] % 6 + 1
    assert "but the seed gives" in verify(record).faults[0]


def test_reading_alone_leaves_out_the_live_seed_and_sealed_dice(board):
    board.post("ana", "seize vs Bish")
    game = archive_now.snapshot(board.forum, board.store, board.thread.id, "move").game
    assert [(seed.seed, [roll.entry for roll in seed.rolls]) for seed in game.seeds] == [(None, [1])]
    assert [outcome.post_id for outcome in game.outcomes if outcome.entries == [2]] == [board.last[1]]
    assert not locked(board)


def test_the_command_line_can_close_a_thread(board):
    board.post("ana", "seize vs Bish")
    with pytest.raises(archive_now.CannotClose, match="#2"):
        archive_now.close_now(board.deps, board.thread.id)
    board.pm("mc", "reject 2")
    assert archive_now.close_now(board.deps, board.thread.id) == []
    (seed,) = archive_now.snapshot(board.forum, board.store, board.thread.id, "move").game.seeds
    assert (locked(board), seed.seed is not None, len(seed.rolls)) == (True, True, 2)


def test_beside_a_running_service_the_command_line_leaves_the_work_to_it(tmp_path):
    board = Board(database=str(tmp_path / "live.db"))
    board.start()
    lease = Lease(board.store)
    assert lease.take()
    turns = []
    assert archive_now.close_now(board.deps, board.thread.id, sleep=lambda _: turns.append(board.wait())) == []
    lease.release()
    assert ("now retired" in turns[0].public, locked(board)) == (True, True)


@pytest.mark.parametrize("kind", files.FORMATS)
def test_no_format_holds_the_table_page_s_address(board, kind):
    token = board.game().page
    assert any(token in post.text for post in board.forum.posts(board.thread))
    board.say("ana", f"See https://referee.example/table/{token}?page=2 or /proxy.php?link=x%2Ftable%2F{token}")
    archive(board)
    file = saved(board, kind)
    if kind == "epub":
        with zipfile.ZipFile(file) as book:
            content = b"".join(map(book.read, book.namelist()))
    else:
        content = file.read_bytes()
    assert token.encode() not in content and b"/table/withheld" in content


@pytest.mark.parametrize(("by", "revealed"), [("ana", False), ("mod", True)])
def test_a_seed_of_the_thread_s_earlier_game_is_revealed_only_by_staff_or_that_game_s_mc(board, by, revealed):
    board.thread = board.new_thread("ana")
    url = board.url(board.thread)
    board.pm("mc", "add mc mod")
    assert not board.pm("mod", f"add thread {url}").refused
    board.post("ben", "seize by force vs Keeler")
    board.pm("mc", "reject last")
    assert not board.post("ana", "remove thread").refused
    assert not board.post("ana", "start game Mine").refused
    heard = archive(board, by)
    theirs, mine = json.loads(saved(board).read_text("utf-8"))["game"]["seeds"]
    assert mine["seed"] in heard.public and heard.public.count("now retired") == 1 + revealed
    assert (bool(theirs["seed"]), bool(theirs["rolls"])) == (revealed, revealed)


def test_an_mc_reveals_the_seeds_of_their_own_earlier_game(board):
    board.post("mc", "remove thread")
    board.post("mc", "start game Salt Flats")
    assert archive(board, "mc").public.count("now retired") == 2


@pytest.mark.parametrize("in_a_game", [True, False])
def test_reading_for_a_book_alone_gives_the_same_book(board, in_a_game):
    thread = board.thread if in_a_game else board.new_thread()
    board.forum.send(thread, "A word from the referee")
    whole, for_book = (
        archive_now.snapshot(board.forum, board.store, thread.id, "move", format=format) for format in ("json", "md")
    )
    for_book.made_at = whole.made_at
    assert written(markdown.write, for_book) == written(markdown.write, whole)
    assert (b"A word from the referee" in written(markdown.write, for_book)) != in_a_game
