from forum_bridge.replies import reference
from tests.table import Seats


def test_peoples_text_never_passes_for_a_reference():
    seats = Seats()
    seats.post("ben", "hunt prey vs Dremmer", 6, 6)
    (post,) = seats.post("ben", "say ref a2bcdef and ref k4tqzzz").played.posts
    assert len(reference.find(post)) == 1
    assert reference.find(post)[0] not in ("a2bcdef", "k4tqzzz")


def test_every_reference_can_be_found_again():
    for byte in range(256):
        ref = reference.from_bytes(bytes([byte]) * 32)
        assert reference.find(f"Dice · ref {ref}\nmore") == [ref]
