"""A move's sentences, each with the bands that it is about and the list that it leads to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from forum_bridge.rules.printed import layout
from forum_bridge.rules.printed.patterns import PATTERNS, RESULTS, has

_Bands = tuple[str, ...]


@dataclass(slots=True)
class Sentence:
    text: str  # without its heading
    bands: _Bands  # empty for a general sentence, which is about the whole move
    printed: str  # with its heading
    sure: bool = True  # False where it may depend on an earlier condition
    items: tuple[str, ...] = ()
    lead: str = ""  # any words before its heading that are not in `text`, as in "Against a crowd, on a 10+, …"


def sentences(text: str) -> list[Sentence]:
    """A heading, such as "On a 10+", covers the sentences up to the next heading or the end of its paragraph."""
    found: list[Sentence] = []
    bands: _Bands = ()
    seen: set[_Bands] = set()
    for_any_target = True  # False from a sentence like "For NPCs, …" onwards
    sure = True  # False once the current band has had an "if" or a "you may"
    if has(text, "partial success"):  # then a plain success is not just any hit
        text = re.sub(r"(?i)(?<=on a )(?=success)", "full ", text)
    text = PATTERNS["count on a 10+"].sub(r"\1 \2. On a 10+, \1 \3", text)
    for paragraph in layout.paragraphs(text):
        if found and found[-1].text and (found[-1].items or not found[-1].text.endswith(":")):
            bands = ()  # a new paragraph ends a band, unless the heading stood alone or ended in a colon
        for whole in layout.sentences(paragraph.text):
            for_any_target = for_any_target and not has(whole, "for some targets")
            if _ends_a_band(whole) or (sure and PATTERNS["otherwise"].match(whole)):
                bands = ()
            if PATTERNS["was 1+1"].match(whole) and (gave_it := [each for each in found if "hold 1+1" in each.text]):
                found.append(Sentence(whole, gave_it[0].bands, whole))  # "If your hold was 1+1, …" is for that band
                continue
            for part in _parts(whole):
                if part.bands:
                    bands, sure = part.bands, part.bands not in seen  # a second "on a miss" is for some other case
                    seen.add(bands)
                found.append(replace(part, bands=bands, sure=sure and part.sure and for_any_target))
                sure = sure and part.sure and not has(part.text, "condition", "you may")
        if paragraph.items:
            found = found or [Sentence("", (), "")]
            found[-1].items += tuple(paragraph.items)
    return found


def _ends_a_band(sentence: str) -> bool:
    """Whether a sentence ends the current band: it is for all bands, spends hold, or has an unreadable heading."""
    return has(sentence, "for every band", "spend", "unknown heading") and not has(sentence, "heading")


def _parts(sentence: str) -> Iterator[Sentence]:
    """Split a sentence at its headings. Each part is `sure` unless a condition comes before the first heading."""
    headings = list(PATTERNS["heading"].finditer(sentence))
    if not headings:
        yield Sentence(sentence, (), sentence)
        return
    lead = sentence[: headings[0].start()]
    unpunctuated = not _opens_a_clause(headings[0])  # "roll+wits on a 10+ you get in on a miss you don't"
    if unpunctuated and not PATTERNS["ends with its stat"].search(lead):
        yield from _headings_last(sentence, headings)
        return
    rolls = has(lead, "roll")
    if rolls:
        yield Sentence(lead.strip(), (), lead.strip())
    sure = rolls or not has(lead, "condition")
    opening = headings if unpunctuated else list(filter(_opens_a_clause, headings))
    ends = [heading.start() for heading in opening[1:]] + [len(sentence)]
    for heading, end in zip(opening, ends, strict=True):
        start = 0 if heading is opening[0] and not rolls else heading.start()
        words = sentence[heading.end() : end].strip()
        if end < len(sentence):
            words = PATTERNS["trailing connective"].sub("", words)
        printed = sentence[start:end].strip()
        if sure:
            yield Sentence(words, _bands(heading), printed, lead=sentence[start : heading.start()])
        else:
            yield Sentence(lead + words, _bands(heading), printed, sure=False)


def _opens_a_clause(heading: re.Match[str]) -> bool:
    before = heading.string[max(0, heading.start() - 20) : heading.start()]
    return bool(
        heading["label"] or heading["bare"] or heading[0][0].isupper() or PATTERNS["before a heading"].search(before)
    )


def _headings_last(sentence: str, headings: list[re.Match[str]]) -> Iterator[Sentence]:
    """Split a sentence like "Hold 3 on a 10+, or 1 on a 7–9". If words follow its last heading, it starts no band."""
    if sentence[headings[-1].end() :].strip(". "):
        yield Sentence(sentence, (), sentence, sure=False)
        return
    start = 0
    if roll := PATTERNS["roll and"].search(sentence, 0, headings[0].start()):
        start = roll.end()
        yield Sentence(sentence[: roll.end("roll")], (), sentence[: roll.end("roll")])
    elif PATTERNS["roll plus"].search(sentence):
        yield Sentence(sentence, (), sentence, sure=False)
        return
    for heading in headings:
        words = re.sub(r"^(?:or|and|but) ", "", sentence[start : heading.start()].strip())
        yield Sentence(words, _bands(heading), sentence[start : heading.end()].strip())
        start = heading.end()


def _bands(heading: re.Match[str]) -> _Bands:
    either = "|".join(f"({result})" for result in RESULTS)
    meanings = list(RESULTS.values())
    named = re.finditer(either, heading["results"] or heading["label"] or heading["bare"], re.IGNORECASE)
    return tuple(dict.fromkeys(band for result in named for band in meanings[(result.lastindex or 1) - 1]))
