"""Offers: what a move's target may answer, and what its roller may ask."""

from forum_bridge.markup import Document, Line
from forum_bridge.replies.play.options import option_lines, people_in
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model.commands import Answer, Ask
from forum_bridge.rules.model.options import choice_of
from forum_bridge.rules.model.state import Offer, PutToMc


def may(offer: Offer) -> str:
    """The words after a person's name that say what an offer allows, like "may answer for Bish"."""
    if offer.kind == "ask":
        return f"may ask {offer.left} question{'' if offer.left == 1 else 's'} for {offer.character}"
    return f"may answer for {offer.character or 'the target'}"


def menu(offer: Offer) -> Document:
    return option_lines(offer.options, people=people_in(offer.title), as_answers=offer.kind == "answer")


def example(offer: Offer) -> Answer:
    return Answer((choice_of(offer.options[0], offer.options),), offer.entry)


def made(announced: Offer, reader: Reader) -> Document:
    """Announce an offer. It is empty if a later command in the same post has taken the offer up."""
    if (offer := reader.view.offers.get(announced.entry)) is None:
        return []
    lines = [[*reader.mentions(reader.view.addressees(offer), "You"), f" {may(offer)}:"], *menu(offer)]
    if offer.kind == "ask":
        question = reader.copy(Ask(offer.options[0].name, offer.entry))
        return [*lines, ["For example ", question, " or “ask” and your own words."]]
    return [*lines, ["For example " if offer.options[1:] else "Send ", reader.copy(example(offer))]]


def put_to_mc(question: PutToMc) -> str:
    return f"The MC is to answer {question.character}'s “{question.text}” in the story, for #{question.entry}."


def still_open(reader: Reader) -> Document:
    """The open offers and the questions put to the MC, as `status` and `queue` list them."""
    lines: Document = []
    for offer in reader.view.offers.values():
        accounts = reader.view.addressees(offer)
        line: Line = [f"#{offer.entry} {offer.title.what}: {reader.who(accounts)} {may(offer)}"]
        line.append(f" ({' · '.join(option.name for option in offer.options)}).")
        if reader.author in accounts or reader.account in accounts:
            line += [" For example ", reader.copy(example(offer))]
        lines.append(line)
    lines.extend([put_to_mc(question)] for question in reader.view.put_to_mc)
    return lines
