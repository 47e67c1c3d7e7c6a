"""Reading the sentences that belong to no band: a move's standing effects, what follows its trigger, and its cases.

Take "When you dare someone, mark xp. If they do it, heal 1." The first condition is the trigger, and is taken as met
when the move is posted. The referee can't know whether a later condition is met, or which side of an "or" is wanted.
So each of those becomes a *case*: an option that the move's owner picks.
"""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules.model.moves import HOLD
from forum_bridge.rules.printed import effects, standing
from forum_bridge.rules.printed.effects import Reading, Result
from forum_bridge.rules.printed.mentions import Mention, MoveText, alternatives
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.sentences import Sentence

_SETS_A_CONDITION = ("condition", "heading")  # in a move with no roll, "on a miss" is about another move's result


class GeneralReader:
    def __init__(self, move: MoveText) -> None:
        self.move = move
        self.always = Reading()  # what happens whenever the move is made
        self.cases: dict[str, Reading] = {}  # by each case's printed text
        self.standing: list[Result] = []
        self._says_if_not = has(move.text, "if you don't")
        self._must_choose = False  # the trigger is followed by "this or that", so there is no "otherwise" case

    def read(self, found: Sequence[Sentence], with_cases: bool, conditions: int = 0) -> None:
        """Without `with_cases`, what would be a case is left to the table.

        `conditions` counts the sentences before these that had a "when", an "if" or the like.
        """
        may_be_automatic = not has(self.move.text, "limits a bonus")
        for sentence in found:
            for text in self._pieces(sentence.printed):
                only_standing_so_far = self.standing and not (self.always.results or self.cases)
                if only_standing_so_far and _is_a_trigger(text):
                    conditions = 0  # the earlier conditions belonged to standing effects
                if not (with_cases and self._add_alternatives(text, conditions)):
                    self._add(text, with_cases, conditions, may_be_automatic)
                # An effect with no condition is counted too, so that any later condition makes a case.
                if has(text, *_SETS_A_CONDITION) or (self.always.results and not conditions):
                    conditions += 1
                may_be_automatic = may_be_automatic and not (conditions or has(text, "you may"))
            for item in sentence.items:
                if with_cases and (has(item, "condition") or _has_a_price(self.move.mentions_in(item))):
                    self._add(item, with_cases, max(conditions, 1), may_be_automatic=False)
                else:
                    self.always.sentences.append(item)

    def applied(self) -> set[Mention]:
        """The mentions that have become an effect. One sentence may feed a standing effect, `always` and a case."""
        of_cases = [result for case in self.cases.values() for result in case.results]
        _, unsure = effects.without_repeats(self.standing)
        return {mention for _, mention in (*self.standing, *self.always.results, *of_cases)}.difference(unsure)

    def complete_cases(self, found: Sequence[Sentence]) -> None:
        """Add the case that the owner of a move with no roll picks when none of the others is true."""
        if self._first_is_a_case():
            printed = (each.printed for each in found if each.printed not in self.cases)
            trigger = next((text for text in printed if has(text, "condition")), found[0].printed)
            self.cases = {trigger: Reading(results=self.always.results)} | self.cases
            self.always.results = []
        elif self.cases and not self._must_choose:
            self.cases["otherwise"] = Reading()

    def _first_is_a_case(self) -> bool:
        """Whether what follows the trigger is only one of the cases: "if they agree, …. If they don't, …"."""
        if any(map(_is_a_trigger, self.cases)):
            return bool(self.always.results)
        leads = [mention.before for _, mention in self.always.results if has(mention.before, "if")]
        follows_a_trigger = any(map(_is_a_trigger, leads))  # "When you bluff, if they believe you, …"
        has_a_contrary = any(has(case.partition(", ")[0], "negation") for case in self.cases)
        return bool(self.cases and leads) and (follows_a_trigger or has_a_contrary)

    def _pieces(self, sentence: str) -> list[str]:
        """In "name a saint; if she answers, mark xp", the second piece is read as a sentence of its own."""
        first, *more = PATTERNS["before an if"].split(sentence)
        pieces = [first, *more] if all(map(self.move.mentions_in, more)) else [sentence]
        if self._says_if_not:
            return pieces
        # "You may pray. If you do, mark xp" has no second condition, since posting the move means that you pray.
        return [PATTERNS["if you do"].sub("", piece) for piece in pieces]

    def _add_alternatives(self, text: str, conditions: int) -> bool:
        """Make a case of each choice in "mark xp or heal 1". Returns False if the sentence has no such choices."""
        lead, choices = alternatives(text, self.move.lexicon)
        for choice in choices:
            case = self._case(self.move.mentions_in(lead + choice), [lead + choice])
            self.cases[lead + choice if conditions else choice] = case
        if choices and not (conditions or has(lead, "optional")):
            self._must_choose = True
        return bool(choices)

    def _add(self, text: str, with_cases: bool, conditions: int, may_be_automatic: bool) -> None:
        mentions, has_a_second_bonus = self._keep_standing(text, may_be_automatic)
        is_conditional = bool(conditions or self.always.results) and any(map(_has_its_own_condition, mentions))
        # An "If …" with only bonuses needs no case, since a bonus can wait until a command names it.
        needs_a_case = is_conditional and (_is_a_trigger(text) or not all(map(effects.is_a_bonus, mentions)))
        if with_cases and (has_a_second_bonus or needs_a_case):
            if (case := self._case(mentions, [text])).results:
                self.cases[text] = case
            else:
                self.always.sentences.append(text)
            return
        self.always.sentences.append(text)
        for mention in mentions:
            is_sure = conditions <= 1 and not (is_conditional and _has_its_own_condition(mention))
            if with_cases and effects.has_a_trailing_condition(mention) and len(mentions) > 1:
                self.cases[f"{mention.words} {mention.rest}"] = self._case([mention], [])
            elif is_sure and not has_a_second_bonus:
                self.always.add(mention, effects.as_triggered(mention, self.move.text))
            elif not (_has_a_price(mentions) or _is_a_trigger(text)):
                self.always.add(mention, effects.as_named(mention, self.move.text))

    def _keep_standing(self, text: str, may_be_automatic: bool) -> tuple[list[Mention], bool]:
        """Keep a sentence's standing effects. Return its other mentions, and whether a second bonus is among them.

        A second bonus is one whose condition differs from that of a bonus already kept. It can't be kept too, since
        naming the move in a command would then apply both.
        """
        mentions = self.move.mentions_in(text)
        candidates = list(filter(standing.can_be_standing, mentions))
        if _has_a_price(mentions):  # a bonus that is paid for starts when the move is posted
            candidates = list(filter(standing.changes_another_move, candidates))
        prices = list(filter(_is_paid_by_naming, mentions)) if candidates else []
        others = [each for each in mentions if each not in (*candidates, *prices)]
        have_a_bonus = {grant.to for grant, _ in self.standing if grant.named and not grant.moves}
        kept: list[Result] = []
        second_bonuses = []
        for mention in candidates:
            if (grant := standing.as_standing(mention, self.move.lexicon, may_be_automatic)) is None:
                continue
            is_second = (grant.to in have_a_bonus and has(text, "condition")) or _opposes_one_kept(mention, kept)
            if is_second and grant.named and not grant.moves:
                second_bonuses.append(mention)
            else:
                kept.append((grant, mention))
        if kept:  # a price for something that is left to the table is left too
            self.standing += [(replace(each.effects[0], named=True, moves=kept[0][0].moves), each) for each in prices]
        self.standing += kept
        return others + second_bonuses, bool(second_bonuses)

    def _case(self, mentions: list[Mention], sentences: list[str]) -> Reading:
        case = Reading(sentences)
        for mention in mentions:
            if not effects.says_instead(mention):
                case.add(mention, effects.as_triggered(mention, self.move.text))
        return case


def _is_a_trigger(text: str) -> bool:
    return bool(PATTERNS["starts with when"].match(text))


def _has_a_price(mentions: Sequence[Mention]) -> bool:
    return any(each.phrase.effect.on == "spend" or effects.is_a_price(each) for each in mentions)


def _opposes_one_kept(mention: Mention, kept: list[Result]) -> bool:
    """In "+1armor against blades, but +1harm from fire", the bonus and the penalty each have their own condition."""
    helps = effects.helps(mention.phrase.effect)
    return bool(mention.rest) and any(earlier.rest and effects.helps(grant) != helps for grant, earlier in kept)


def _is_paid_by_naming(mention: Mention) -> bool:
    """Whether it is a price that naming the move pays, as in "mark corruption to take a 10+". Only a counter can be."""
    return mention.is_for_owner and effects.is_a_price(mention) and mention.phrase.effect.name not in ("", HOLD)


def _has_its_own_condition(mention: Mention) -> bool:
    """Whether an effect depends on an "if" or the like, or is a further step that its owner may choose to take."""
    if has(mention.before, *_SETS_A_CONDITION) or PATTERNS["a qualifier"].match(mention.before):
        return True
    return mention.optional or effects.is_a_price(mention) or effects.has_a_trailing_condition(mention)
