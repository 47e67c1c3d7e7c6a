"""The current state of a game. Its history is in the log, and not here."""

from forum_bridge.rules.model.state.characters import (
    ARMOR,
    HIGHEST,
    LOWEST,
    SIZES,
    UNARMED,
    XP,
    Condition,
    Effect,
    EffectKind,
    Gear,
    Known,
    Npc,
    Sheet,
    StandingBonus,
    Status,
    Weapon,
    stat_after,
)
from forum_bridge.rules.model.state.entries import (
    Arms,
    Blow,
    Edge,
    Entry,
    Named,
    Outcome,
    Pick,
    Roll,
    Side,
    Term,
    Title,
    counted,
)
from forum_bridge.rules.model.state.game import (
    EVERYONE,
    Clock,
    Game,
    GameThread,
    KnownBetter,
    OwnMoves,
    SecretNameTaken,
    Session,
    Settings,
)
from forum_bridge.rules.model.state.questions import Called, Offer, PutToMc, Question, QuestionKind
