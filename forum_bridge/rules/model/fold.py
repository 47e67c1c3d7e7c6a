"""Applies one fact to a game's state. Applying all the facts in a game's log, in order, rebuilds the game.

Each fact stores its outcome, such as the Harm that is left, so no rule is looked up here.
"""

from dataclasses import replace
from typing import assert_never

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model.remarks import Remark
from forum_bridge.rules.model.state import ARMOR, Blow, Game, Known, OwnMoves

_JOINED_KEPT = 10  # how many conflicts with more than two sides `Game.last_joined` remembers
_NAMES_KEPT = 200  # how many names `Game.last_named` remembers


def apply(game: Game, fact: e.Fact) -> None:
    match fact:
        case e.Titled(number, title):
            if number > game.last_entry:
                game.last_entry, game.last_thread = number, title.thread
        case e.Harmed(name=name, now=now):
            if name in game.sheets:
                game.sheets[name] = replace(game.sheets[name], harm_left=now)
            else:
                npc = game.npcs[name]
                game.npcs[name] = replace(npc, harm_taken=now, known=npc.known if fact.secret else npc.known or Known())
            if fact.blow and fact.cause == "blow" and not (fact.blow.net or fact.secret):
                _note_revealed_numbers(game, fact.blow)
        case e.Drawn() | e.Rolled() | e.Picked() | e.Landed() | e.Noted():
            pass  # these change nothing. They are common, so they are matched early for speed
        case e.Asked(question) | e.Reminded(question):
            game.questions[question.id] = question
            game.last_id = max(game.last_id, question.id)
        case e.Closed(question):
            del game.questions[question.id]
        case e.EntrySaved(entry):
            game.entries[entry.number] = entry
            if entry.is_crowded and entry.number not in game.last_joined:
                game.last_joined = (*game.last_joined, entry.number)[-_JOINED_KEPT:]
        case e.EntryClosed(number):
            del game.entries[number]
        case e.EffectGiven(effect):
            game.effects = dict(sorted({**game.effects, effect.id: effect}.items()))
            game.last_id = max(game.last_id, effect.id)
        case e.EffectRemoved(effect):
            del game.effects[effect.id]
        case e.EffectSetAside(effect_id, aside):
            game.effects[effect_id] = replace(game.effects[effect_id], aside=aside)
        case e.Offered(offer):
            game.offers = dict(sorted({**game.offers, offer.entry: offer}.items()))
        case e.OfferClosed(offer):
            del game.offers[offer.entry]
        case e.PutToMcSet(questions):
            game.put_to_mc = questions
        case e.Marked(name, counter, _, now):
            counters = {**game.sheets[name].counters, counter: now}
            game.sheets[name] = replace(game.sheets[name], counters={k: v for k, v in counters.items() if v})
        case e.StatShifted(name, stat, _, now):
            game.sheets[name] = replace(game.sheets[name], stats={**game.sheets[name].stats, stat: now})
        case e.StatusSet(name, _, status):
            if name in game.sheets:
                game.sheets[name] = replace(game.sheets[name], status=status)
            else:
                game.npcs[name] = replace(game.npcs[name], status=status)
        case e.SheetWritten(sheet):
            game.sheets[sheet.name] = sheet
        case e.NpcWritten(npc):
            game.npcs[npc.name] = npc
        case e.NpcMet(name):
            if name in game.secret_names:
                renaming.rename(game, game.secret_names.pop(name), name)
            game.npcs[name] = replace(game.npcs[name], met=True)
        case e.StrangerNamed(name):
            game.last_named = (*game.last_named, name)[-_NAMES_KEPT:]
        case e.NpcShortened(whole, short):
            renaming.shorten(game, whole, short)
        case e.SecretNameTaken():
            renaming.free_secret_name(game, fact)
        case e.ClockSet(clock):
            game.clocks[clock.name] = clock
        case e.ClockDropped(clock):
            del game.clocks[clock.name]
        case e.NoteAdded(name, text):
            game.notes[name] = (*game.notes.get(name, ()), text)
        case e.NoteDropped(name, index):
            game.notes[name] = game.notes[name][:index] + game.notes[name][index + 1 :]
            game.notes = {about: notes for about, notes in game.notes.items() if notes}
        case e.MoveAdded(move, owner, from_mc):
            kept = game.moves.get(owner, OwnMoves()).without(move.name)
            game.moves[owner] = OwnMoves((*kept.moves, move), (*kept.from_mc, move.name) if from_mc else kept.from_mc)
        case e.MoveDropped(name, owner):
            game.moves[owner] = game.moves[owner].without(name)
        case e.GameStarted(name):
            game.name = name
        case e.AccountNamed(account, name):
            game.accounts[account] = name
        case e.McAdded(account):
            game.mcs += (account,)
        case e.McRemoved(account):
            game.mcs = tuple(mc for mc in game.mcs if mc != account)
        case e.Nudged(account, at):
            game.last_nudged[account] = at
        case e.ThreadSet(thread):
            game.threads[thread.id] = thread
        case e.ThreadRemoved(thread_id):
            game.threads.pop(thread_id, None)  # a thread that was removed earlier can still be archived
        case e.Renumbered(last_entry):
            if last_entry > game.last_entry:
                game.skipped += ((game.last_entry + 1, last_entry),)
            game.last_entry = last_entry
        case e.PageSet(token):
            game.page = token
        case e.SettingsChanged(settings):
            game.settings = settings
        case e.HxShifted(name=name, other=other, now=now):
            hx = {each: value for each, value in game.sheets[name].hx.items() if not names.same(each, other)}
            game.sheets[name] = replace(game.sheets[name], hx={**hx, other: now} if now else hx)
        case e.Renamed(old, new):
            renaming.rename(game, old, new)
        case e.PoolSet(pool, count) | e.PoolMarked(pool, _, count):
            game.pools = {name: n for name, n in (game.pools | {pool: count}).items() if n is not None}
        case e.SessionSet(session):
            game.session = session
        case e.Changed(number):
            game.last_change = number
        case e.Restored(part, None, state):
            setattr(game, part, getattr(state, part))
        case e.Restored(part, key, state):
            items = getattr(game, part)
            items.update(getattr(state, part))
            if not getattr(state, part):
                del items[key]
        case e.NamesFreed(freed):
            game.former_names = {was: now for was, now in game.former_names.items() if was not in freed}
            game.secret_names = {was: now for was, now in game.secret_names.items() if was not in freed}
        case e.LeftToTable() | e.TakenBack() | e.Listed() | e.SlipSuspected():
            pass
        case e.Undone() | e.Proposed() | e.RedoOffered() | e.Watched() | e.Shown() | e.SessionOpened():
            pass
        case _:
            if not isinstance(fact, Remark):
                assert_never(fact)


def _note_revealed_numbers(game: Game, blow: Blow) -> None:
    """Note which of an NPC's numbers the blow's arithmetic has shown: "shotgun 3 − armor 1" shows its armor."""
    if (npc := game.npcs.get(blow.source or "")) and not npc.leader:
        old = npc.known or Known()
        size = old.size if blow.weapon.stun else blow.source_size
        known = Known(blow.weapon if blow.own_weapon else old.weapon, old.armor, size)
        if known != npc.known:
            game.npcs[npc.name] = replace(npc, known=known)
    if (npc := game.npcs.get(blow.target)) and not npc.leader and not blow.weapon.stun:
        old = npc.known or Known()
        armor = -sum(term.amount for term in blow.terms[1:] if term.reason == ARMOR)
        known = Known(old.weapon, old.armor if blow.weapon.ap else armor, blow.target_size)
        if known != npc.known:
            game.npcs[npc.name] = replace(npc, known=known)
