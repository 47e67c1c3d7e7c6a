"""Offers: what a move's target may answer, and what its roller may ask."""

from forum_bridge.markup import Document, Line, Mention
from forum_bridge.replies.play.options import option_lines, people_in
from forum_bridge.replies.reader import Reader, joined
from forum_bridge.rules.model.commands import Ask
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import Offer, PutToMc


def may(offer: Offer) -> str:
    """What is on offer, to follow a person's name."""
    if offer.kind == "ask":
        return f"may ask {offer.left} question{'' if offer.left == 1 else 's'} for {offer.character}"
    return f"may answer for {offer.character or 'the target'}"


def menu(offer: Offer) -> Document:
    return option_lines(offer.options, people=people_in(offer.title), as_answers=offer.kind == "answer")


def made(offer: Offer, reader: Reader) -> Document:
    """Announce an offer. It is empty if a later command in the same post has taken the offer up."""
    standing = next((each for each in reader.view.offers if each.offer.entry == offer.entry), None)
    if standing is None:
        return []
    people = [Mention(person.id, person.name) if person.id != reader.you else "You" for person in standing.people]
    lead: Line = [*joined([*people], last=" or "), f" {may(standing.offer)}:"]
    if offer.kind == "ask":
        example = reader.copy(Ask(offer.options[0].name, offer.entry))
        return [lead, *menu(offer), ["For example ", example, " or “ask” and your own words."]]
    return [lead, *menu(offer), ["For example " if offer.options[1:] else "Send ", reader.copy(standing.line)]]


def put_to_mc(question: PutToMc) -> str:
    return f"The MC is to answer {question.character}'s “{question.text}” in the story, for #{question.entry}."


def standing(reader: Reader, asker: str | None) -> Document:
    """The open offers and the questions put to the MC, as `status` and `queue` list them."""
    lines: Document = []
    for each in reader.view.offers:
        offer, accounts = each.offer, [person.id for person in each.people]
        who = "you" if reader.you in accounts else listed((person.name for person in each.people), "or")
        line: Line = [f"#{offer.entry} {offer.title.what}: {who} {may(offer)}"]
        line.append(f" ({' · '.join(option.name for option in offer.options)}).")
        if asker in accounts or reader.account in accounts:
            line += [" For example ", reader.copy(each.line)]
        lines.append(line)
    lines.extend([put_to_mc(question)] for question in reader.view.put_to_mc)
    return lines
