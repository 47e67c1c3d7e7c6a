"""Python says None for "no game", and the database holds 0, as every release has."""

from sqlalchemy import text

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.store import archives, outbox, places
from tests.store.databases import new_store


def test_a_reply_about_no_game_is_stored_under_game_0():
    address = Address("person", "17")
    with new_store().write() as tx:
        outbox.add(tx, [outbox.Reply(None, address.key, "k4tq", "Hello", queued_at=1, last_question=5)])
        assert tx.execute(text("SELECT game_id, lane, asks FROM outbox")).one() == (0, "person 0 17", 5)
        (reply,) = outbox.listed(tx, outbox.PENDING)
    assert (reply.game_id, Address.of(reply.address)) == (None, address)


def test_a_conversation_about_no_game_is_found_again():
    with new_store().write() as tx:
        places.keep_conversation(tx, "9", "17", None)
        assert tx.scalar(text("SELECT game_id FROM conversations")) == 0
        assert (places.conversation_with(tx, "17", None), places.own_conversation(tx, "9").game_id) == ("9", None)


def test_an_archive_of_no_game_is_stored_under_game_0():
    with new_store().write() as tx:
        job = archives.get(tx, archives.add(tx, archives.Job("4", None, "asked")))
        archives.change(tx, job, game_id=None, stage="closing")
        assert (job.game_id, tx.scalar(text("SELECT game_id FROM archives"))) == (None, 0)
