"""The English that commands are written in, as word lists. Nothing here belongs to one game."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FULL_STOPS = words("; . .. ... ! ?")
SEPARATORS = FULL_STOPS | words(", : - • · ( ) / | = > -> => → * ~")
JOINERS = words("and & then but also plus")

OWN = words("my our her his their your")
ARTICLES = OWN | words("a an the this that these those some its")
PRONOUNS = words("him her them it you u he she they 'em em me us himself herself myself yourself themselves")
PLACEHOLDERS = words("someone somebody something")  # as the rules put it
POLITE = words(
    "please pls plz kindly thanks thank thx ty cheers sorry hi hello hey ok okay k kk alright right well yes yeah yep "
    "sure fine so oh ah um hmm ooc lol haha xd btw anyway oops ref referee bot mc gm"
)
# What stands before a verb and adds nothing to it: "I think I'm just going to try to …".
FILLER = (
    POLITE
    | ARTICLES
    | words(
        "i we he she you i'm im i'll ill i'd i've we'll we're she'll he'll she's he's it's that's you're am is are was "
        "be has have will shall to go goes going gonna want wants wanna like let let's lets me us try tries trying "
        "attempt attempts attempting decide decides need needs must gotta time now just simply again still first "
        "finally do does doing did make makes making use uses using roll rolls rolling rolled r move action for "
        "better get wanted gimme better wanted "
        "think guess it here instead definitely really of course start starts begin begins"
    )
)
NEGATIONS = words(
    "not no never don't dont doesn't doesnt won't wont didn't didnt isn't can't cant cannot wouldn't shouldn't "
    "without w/o neither nor except excluding avoid avoids avoiding skip skipping refuse refuses forget cancel stop "
    "stops than ain't aint nt nah nope hardly ❌ 🚫"
)
# A command that hangs on one of these may not be meant yet.
CONDITIONS = words("if unless whether provided assuming suppose supposing depending when whenever once until")
HEDGES = CONDITIONS | words(
    "can could should would may might maybe perhaps probably possibly how what what's which why consider considering "
    "thinking wonder wondering later tomorrow next already earlier yesterday almost nearly pretend pretends ready "
    "prepare prepares preparing plan plans planning about either "
    "threaten threatens urge impulse tempted wish wishes thought"
)
NOT_HEDGES = (
    *("can you", "could you", "would you", "would like", "would love", "would prefer", "if possible", "if i can"),
    *("if that's ok", "if that's okay", "if you please", "if you don't mind", "once more", "once again", "even if"),
    *("as if", "see if", "know if", "ask if", "check if", "out if", "tell if", "sorry if"),
)
RETRACTIONS = (
    *("never mind", "nevermind", "nvm", "scratch that", "just kidding", "jk", "no wait", "wait no", "actually no"),
    *("i mean", "i meant", "or maybe", "or not", "not yet", "not now", "not really", "ignore this", "ignore that"),
    *("don't roll", "dont roll", "do not roll", "no roll", "next turn", "next round", "next post", "only if"),
    *("cancel that", "hold off", "for example", "hypothetically", "changed my mind", "was going to", "last time"),
    *("last post", "last turn", "last round", "i'm done", "make that", "on second thought", "on second thoughts"),
    *("let me think", "let me check", "disregard", "wrong thread", "on hold for", "pending mc", "half a mind"),
    *("so much for", "wait for a chance"),
)
TRIALS = ("( test )", "( testing )", "just a test", "just testing", "test post")
# Ways of rolling that other games have. To pass over one would be to roll something else.
MODIFIER_WORDS = words("bonus penalty modifier")
DICE_TALK = MODIFIER_WORDS | words("advantage disadvantage adv reroll twice double")

ENEMY_WORDS = words("vs vs. v v. against versus target targeting targetting")
PICK_WORDS = words(
    "pick picks picking picked choose chooses choosing chose choice choices select selects selecting options"
)
WEAPON_WORDS = words("with w/ w using wielding weapon")
# These lead to a target only where a name follows: "on Dremmer", but "on the roof".
LINKS = words("on at of from to toward towards upon onto over by off")
PLACES = words("in inside behind under through across near around down up out outside past along back away before")
# What follows one of these explains the command, and is no part of it.
REASONS = words(
    "to into so because cause cos cuz since while whilst as after before until who which that where when about"
)
CLAUSE_WORDS = ENEMY_WORDS | PICK_WORDS | WEAPON_WORDS | words("for as then following")

SMALL_WORDS = FILLER | JOINERS | PRONOUNS | NEGATIONS | HEDGES | LINKS | PLACES | REASONS | CLAUSE_WORDS
# With one of these in it, a sentence may not mean what its other words say.
UNSURE = NEGATIONS | HEDGES | words("or ? half double twice instead more less but")
# Slips and short forms of the words that clauses start with.
SLIPS = {
    **dict.fromkeys(("agaisnt", "agianst", "againts", "aginst", "agains", "againt", "contra"), "against"),
    **dict.fromkeys(("verses", "verus", "vrs"), "versus"),
    **dict.fromkeys(("wiht", "wtih", "wth", "whit"), "with"),
    **dict.fromkeys(("pik", "pcik", "pikc", "pic", "chosse", "opts", "p"), "pick"),
    "ctrl": "control",
    **dict.fromkeys(("n", "nd", "adn"), "and"),
}

UNARMED = ("unarmed", "bare-handed", "barehanded", "bare handed", "bare hands", "fists", "fist", "no weapon")
BODY = words("face eyes ass head throat neck chest back mind intentions expression body mood motives position")
THINGS = words(
    "letter letters note notes map diary journal book message papers car truck bike rig van camp house tent door gate "
    "tower stash gun rifle shotgun pistol knife blade grip grasp clutches"
)

NUMBERS = {
    word: value
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
ORDINALS = {"first": "1", "1st": "1", "second": "2", "2nd": "2", "third": "3", "3rd": "3", "fourth": "4", "4th": "4"}
