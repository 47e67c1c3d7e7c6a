"""What `help` says of sheets, experience, Hx and sessions."""

MARKS_XP = {
    "highlights": "Rolling a highlighted stat marks xp, and so does an Hx that rolls over.",
    "miss": "A miss marks xp.",
    "none": "No roll marks xp in this game.",
}
_XP = (
    "{marks} mark xp adds one by hand. "
    "With {cost}, improve: +1 {stat} spends it. So does improve: with any sheet line, or with free text to note."
)
_BARTER = "mark barter +2 gains it, spend 2 barter spends it, and pay NAME 2 barter passes it on. So with any counter."
_SESSIONS = (
    "start session posts everyone's highlights, xp and barter. end session ends the battle too, and asks each player "
    "which PC knows theirs better: pick NAME, pick NAME -1 or pick nobody."
)
TOPICS = {
    "campaign": "Between battles there are sheet, gear, barter, highlight, improve, hx, session, rename and "
    "leave game. In play there are offers, late help, take, heal and with. Ask for help on any of them.",
    "sheet": "sheet: the items to change, as in “2-armor, rifle 2-harm, drop knife, Look: scarred”. "
    "Alone, it shows everyone's numbers, and sheet NAME shows all of one sheet.",
    "gear": "sheet: add grenades (4-harm area), rope. Armor is the best rating, as in leathers (1-armor), and every "
    "plus, as in shield (+1armor). sheet: +1harm (REASON) is a standing bonus. sheet: drop NAME removes any of them.",
    "highlight": "highlight {stat} for NAME gives a PC one of their two highlights. "
    "One comes from a player and one from the MC, and each replaces only its own kind.",
    "hx": "sheet: hx NAME +1 sets it, and +1 hx with NAME shifts it. Harm between PCs raises the victim's, and healing "
    "the healer's, unless the MC has set hx manual. +4 rolls over to +1, and −3 to 0, and either marks xp.",
    "rename": "rename NAME gives your character a new name. Old entries keep the old one.",
    "leave game": "leave game retires your character. The MC can undo it.",
    **dict.fromkeys(("xp", "experience", "improve", "improvement"), _XP),
    **dict.fromkeys(("barter", "pay", "mark"), _BARTER),
    **dict.fromkeys(("session", "start session", "end session"), _SESSIONS),
}
