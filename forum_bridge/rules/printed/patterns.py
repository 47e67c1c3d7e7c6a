"""Every regular expression that reads printed moves. Each repeat is bounded or possessive, so time is linear.

A "§" stands for a phrase that has been read already, and masked.
"""

import re

MASK = "§"
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

_COUNT = r"\d|one|two|three|four|five|six"
_N = rf"(?P<n>{_COUNT})(?![\w+-])"
_DASH = r"[-‐‑‒–—−]"
_SYMBOLS = "•·∙⋅▪▫◦‣⁃●○◯■□▢☐☑❏❑➤➢➣►▶▸▹»✦✧✴✳✶✱✷★☆◆◇♦❖\uf000-\uf8ff"  # the last range has PDF fonts' own bullets
_YOU = r"(?:you(?:'ll| will| must)? )?(?:(?:also|still|then|immediately|only|just) )?"
_MC = r"(?:the |your )?(?:mc|gm|dm|keeper|referee|game ?master|master of ceremonies|(?<=the )(?-i:[A-Z])\w++)"
_TARGET = r"they|he|she|(?:the|your|their|that) (?:opponent|enemy|target|foe|victim|player|character)"
_MORE = r" (?:more|additional|extra)\b"
_AP = r"ap\b|armou?r[ -]piercing|ignor\w++[ -]armou?r"
_UP = r" ?\+| (?:(?:or|and) )?up| or (?:more|higher|better|above)"
_DOWN = r" (?:(?:or|and) )?down| or (?:less|lower|under|below)"
_UNITS = r"\w++(?<=s)|into|of|harm|armou?r|people|feet"  # after "7-9", a word that makes it an amount
_THIS = r"\b(?:this|that|the|it|these)"
_WHEN = r"when|whenever|if|while|(?:each|every|any) time"
_PERSON = (
    r"patient|victim|target|subject|enemy|opponent|foe|prey|ally|friend|partner|person|character|hunter|monster"
    r"|teammate|companion|lover|rival|comrade|player|guest|listener|hero|customer|client|stranger|bystander"
)
_GANG = r"gang|crew|followers|convoy|group"
_AUXILIARY = (
    r"\b(?:also|still|then|will|must|may|can|always|immediately|consequently|accordingly|automatically|now|just|only"
    r"|instead|permanently|choose to|get to|additionally,|furthermore,|in addition,)"
)
_LISTS = r"\b(?:tell|say|choose|pick|offer|order)\b[^:]{0,40}+: "
_QUALIFIER = (  # how a clause starts that says when, how or against whom
    r"(?:against|for|at|in|on|during|to|towards?|with|without|by|from|only|next|later|tomorrow|tonight|which|when"
    r"|whenever|(?:every|each|any) time|while|if|as long|so long|provided|assuming|usable|lasting"
    r"|starting|versus|vs|max|up to|acting|using|unless|after|because|due to|thanks to|even|that|as|of)\b"
)

# Each way in which a heading may name a result, and the bands that it covers.
RESULTS = {
    rf"12(?:{_UP})": ("great",),
    rf"10(?:{_UP})|10 ?{_DASH} ?12|(?:strong|full) (?:hit|success)": ("strong", "great"),
    rf"10 ?{_DASH} ?11": ("strong",),
    rf"7 ?(?:{_DASH}{{1,2}}|to) ?9|(?:weak|partial|mixed) (?:hit|success)": ("weak",),
    rf"7(?:{_UP})|hit|success": ("weak", "strong", "great"),
    rf"7 ?{_DASH} ?11": ("weak", "strong"),
    rf"9 ?{_DASH}(?!\w)|9(?:{_DOWN})": ("weak", "miss"),
    rf"[0-2] ?{_DASH} ?6|6 ?{_DASH}(?!\d)|6(?:{_DOWN})|miss|fail(?:ure)?": ("miss",),
}
_RESULT = rf"(?:{'|'.join(RESULTS)})(?!\w)"
_ON = r"(?:on|with|if you (?:roll|get))(?: an?y?)?(?: (?:roll|result|total) of)?"

_TABLE = {
    # Layout
    "bold": r"\*\*++|__++",
    "italics": r"(?<![\w*])([*_])(?=\S)([^*_]{1,400}+)(?<!\s)\1(?!\w)",
    "markdown marks": r"^(?:#{1,6}+(?!\d)|(?>> ?)++|[ |:]*+-{3}[-|: ]*+$)|(?<!\S)\|(?!\S)",
    "page number": r"\d{2,3}",
    "title": r"(?-i:[A-Z])[^\W\d]++(?: [^\W\d]++)?",  # one or two words on a line, such as the next move's name
    "break before a number": (  # a wrapped line that splits "choose 2"
        r"\b(an?|chooses?|picks?|hold|ask|take|heal|inflict|for|roll|gets?|gain|suffer)[ \t]*+\n[ \t]*+"
        r"(?=[-+−]?\d|(?<=roll\n)\+)"
    ),
    "bullet": (
        rf"(?:[{_SYMBOLS}*→⇒]|\+(?= \D)|{_DASH}{{1,2}}+(?!\d)|\[ ?\]|(?-i:o(?= [A-Z]))"
        r"|\(?(?:\d\d?|(?-i:[a-h]))[.)](?= )) *+"  # 1. (2) c)
    ),
    "run-in symbol": rf"(?<![^\s.:?!)])(?=[{_SYMBOLS}])|(?=\*(?: ?[A-Z]|$))",  # a bullet inside a line
    "first run-in mark": rf"(?<=[:.?]) (?=(?P<mark>[*+]|{_DASH}|\(?[1a][.)]) \D)",  # choose 1: - fight - flee
    "ends a sentence": r"[.!?:][\"”)]?$",
    "label": r"\w++: ",  # as in "Advanced: …"
    "keeps its hyphen": r"(?:self|non|well|ill|half|ex|\d++)-$",  # self-made, 2-harm
    "sentence break": (
        r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\.\.)(?:(?<=[.!?])|(?<=[.!?][\"”)])) (?=(?-i:[^a-z(]))"
    ),
    "clause break": (
        rf"(?:[,;:.] (?!{_AP})|[—–] ?(?!\d)| {_DASH} | (?=(?:and|but|then) ))(?>(?:and|but|then|so|plus),? )*+"
    ),
    "aside": rf" ?\((?!{_AP}|[-+−–]1 ?-?harm\))[^()]{{0,300}}+\)",  # words in brackets
    "comma outside brackets": r", (?![^()]{0,200}\))",
    # The headings of bands
    "heading": (
        rf"(?:\b{_ON} (?P<results>{_RESULT}(?:(?: or| and|/) ?(?:on )?(?:an? )?{_RESULT})?)"  # on a 7–9 or a miss
        r"|(?:^|(?<=[.;!/] )|(?<= )(?=\d\S{1,3}:))(?:an? )?"
        rf"(?P<label>{_RESULT})(?= ?(?::|=|{_DASH} )|(?<=[-+9]),? |(?<=miss), |(?<=fail), |(?<=hit), )"  # 10+:
        rf"|(?:^|(?<=[.;,] ))(?:and |but |or )?(?:an? )?(?P<bare>(?=\d){_RESULT})"  # 6 or less it sinks
        rf"(?=,? [a-z])(?! (?:{_UNITS})\b))"
        rf"[ ,:=…]*+(?:{_DASH} )?"
    ),
    "before a heading": r"(?:^|[,;:.—–(]|\b(?:and|but|or|even|also|however|additionally|while))\W*+$",
    "unknown heading": (  # on a 13+; on snake eyes
        rf"^.{{0,12}}?(?<![\w+])(?:1\d ?(?:\+|{_DASH} ?1\d)|7 ?{_DASH} ?9)"
        rf"|^{_ON} (?:\d|crit|natural|double|match|snake|botch|fumble)|^if you (?:fail|miss|succeed)\b"
    ),
    "partial success": r"\b(?:weak|partial|mixed) success",
    "trailing connective": r"[,;:/ ]++(?:(?:and|but|or|while),? ?)?$",  # the ", and" before the next heading
    "otherwise": r"otherwise\b",
    "for every band": r"^(?:either way|regardless|in (?:any|either) case|whatever (?:you roll|the result)|no matter)\b",
    "for some targets": r"\b(?:for|on|against|if they(?:'re| are)|if it(?:'s| is)) (?:an? |another )?n?pcs?\b",
    "count on a 10+": r"\b(hold|choose|pick|ask) (\w++), or (\w++) on a 10\+",
    "was 1+1": r"if your hold was 1\+1\b",
    # The roll
    "roll": r"\broll(?:s|ing)?\b",
    "roll plus": r"\broll(?: ?\(?2d6\)?)?,? ?(?:\+|(?:plus|with|using|and add)\b) ?(?:your )?",
    "roll without plus": r"\broll (?:your |on )?",
    "stat before roll": r"\ban? (?P<name>\w{1,20}+) roll\b",
    "ends with its stat": r"\broll ?(?:\+|with) ?\w++(?: and)? $",  # a heading follows with no stop
    "roll and": r"(?P<roll>\broll ?(?:\+|with) ?\w++)(?:,? and|,|:) ",
    "before another stat": r"(?:\+ ?|\b(?:or|with|add) (?:your )?|[,/] ?)(?=\w)",  # roll+nerve or wits
    "ends a stat": r"\w++(?! (?!(?:if|or|to|when|instead|for|and|as|depending|whichever)\b)\w)",
    "sum": (  # roll+wits-1; roll+wits+nerve
        rf"\broll(?: ?2d6)?(?: ?(?:\+|with) ?\w++)?(?:{_DASH}| minus )(?!on\b)\w++"
        r"|\broll(?: ?2d6)? ?(?:\+|with) ?(?!2d6)\w++(?: ?\+ ?|,? plus )\w++"
    ),
    "looks like a stat": r"(?!(?:the|two|dice|and|again)\b)(?:(?-i:[A-Z])[a-z]++|(?<=your )\w++)",
    "hx for a pc": r"\b(?:pc|player's character), roll ?\+ ?hx\b|\bfor (?:an )?npcs?\b",
    "spent": r"\broll ?(?:\+|with) ?(?:the )?(?P<counter>[a-z]{1,20}+) (?:you |that you )?(?:spent|spend|paid)\b",
    "harm suffered": r"\broll ?(?:\+|with) ?(?:the )?harm (?:you )?(?:just )?(?:suffered|taken|took)\b",
    "at most": (  # (max roll+3); spend 1-3 stock
        r"\bmax(?:imum)?\.? (?:of )?(?:roll ?)?\+? ?(?P<n>\d)\b|\b(?:up to|\d ?[-–] ?) ?(?P<m>\d)[ -](?!on\b)[a-z]"
    ),
    "nothing": r"(?:nothing|0|no (?:stat|modifier|bonus)\w*+)\b",  # roll+nothing
    "unknown stat": r"(?:(?:the|their|its|an?) )?[^\s.,;:()]{1,30}+",
    "other dice": r"\broll (?:an? )?(?!2d6\b)\d*+d\d",  # roll 1d6
    "modifies a roll": (  # it changes the roll of another move
        r"\binstead of\b|\+ ?\w++ instead\b|\brather than\b|\bnot (?:roll ?)?\+"
        r"|\b(?:when|whenever|time|if) you roll\b|n't roll\b"
        r"|\broll with (?:an? \d|(?:dis)?advantage)"
    ),
    "another's roll": r"\bthey (?:may |can )?roll\b|\broll with (?-i:[A-Z]\w++ [A-Z])",  # "roll with Extra Luck"
    "a bare roll": r"(?<=, )(?:you (?:can|may) )?roll ?\+ ?\w++(?=\.| to )",  # …, roll+weird.
    "swaps a stat": r"\broll ?(?:\+|with) ?\w++,? (?:instead of|rather than)\b",
    "exchange": r"\b(?:exchange|trade) harm\b",
    # Picks and hold. Most of these are matched from the start of a clause
    "choose": (
        rf"(?:(?P<mc>{_MC}|i(?=.{{0,30}} for you))|(?P<target>{_TARGET})|you)?(?:'ll)? ?"
        r"(?:(?:will|must|may|can|also|still|then|only|just|instead|each|gets? to|ha(?:ve|s) to) ){0,3}"
        r"(?P<verb>choose|pick|select|ask)s?"
        rf"(?:$| (?:(?:{_MC}|them|their player|the(?:ir)? \w++) )?(?:(?:only|just|any|up to|from) )?"
        rf"(?:(?P<every>both|all)\b|(?P<another>another|a second|an (?:additional|extra))\b|{_N}|an?\b))"
        r"(?P<rest>.*+)"
    ),
    "of the list": (  # what follows the number in "choose 2 of these"
        rf"(?:{_MORE})?(?: (?:option|question|effect|thing|result|benefit|consequence|complication)s?)?"
        r"(?:\W*+$| (?:instead|as well|too|anyway|for you|against you)\b"
        r"|(?P<surely>.{0,30}\b(?:following|these|list|below|above)\b))"
    ),
    "every option": (  # both; all three apply
        rf"{_YOU}(?:(?:get|do|take|have|gain) )?(?:both|all(?: of them)?|all (?:{_COUNT}))"
        r"(?: (?:of )?(?:these|the following|below|options))?(?: (?:apply|happen|are true))?\W*+$"
    ),
    "your choice": rf"\b{_N} of (?:these|the following),? \(?your choice\)?:$",
    "bare count": rf"{_YOU}(?:(?:get|do) )?(?:(?:only|just) )?{_N}(?: (?:of )?(?:these|the following))?\W*+$",  # just 1
    "hold": (  # hold 3; gain 2 hold
        rf"{_YOU}(?:(?:hold[ -](?P<plus>\+)?(?:only |just )?|spend (?=\d\W*+$))"  # hold 3, or a bare "spend 3"
        rf"(?P<n>{_COUNT})(?:\+1)?(?![\w+-])"
        rf"|(?:(?:gain|get|take|have|receive) )?(?P<add>\+)?(?P<m>{_COUNT})(?P<more>{_MORE})?[ -]holds?\b)"  # 3 hold
        r"(?P<rest>.*+)"
    ),
    "after hold": (  # "hold 2 over them" and "hold 3 Resolve", but not "hold two guards at bay"
        r"\W*+$| (?:(?-i:[A-Z])|(?:more|additional|extra|anyway|instead|as|too|over|on|against|for|to"
        r"|at|with|so|only|points?|questions?|in addition|that|which|while|until|during|when|regardless|now)\b)"
    ),
    "gives hold": r"\bholds? (?:\d|one|two|three)\b|\b(?:gain|get|take|have)s? \+?\d[ -]hold|\broll ?(?:\+|with)",
    "another spends": rf"(?:^|, |and )(?:{_MC}|they)\b(?:(?!\byou\b).){{0,40}}\bspends?\b",
    "you spend": r"\byou (?:can|may) spend\b.*:$",
    "another holds": rf"(?:{_MC}|they) holds? (?:{_COUNT})\b",
    "spend": (
        r"^spend\b|\bspen[dt]\b.{0,40}\b(?:holds?|(?:1|one)[ -]for[ -](?:1|one))\b|\bholds?\b.{0,60}\bspen[dt]\b"
    ),
    "hold buys": (  # spend 1 hold to take +1 forward
        r"(?P<lead>[^:]{0,100}?\bspend (?:(?:1|one|a|of|your|the|that|this) ){0,3}hold\b[^:.]{0,30}? to) "
        r"(?P<items>(?:take|get|gain|give|inflict|deal|suffer|heal|mark) (?:\w++ )?(?:[-+]?\d|experience|xp)[^:]*+)"
    ),
    "only a count": (  # a clause that says no more than "choose 2"
        rf"(?:(?:{_MC}|you|they) )?(?:(?:also|must|will|gets? to|ha(?:ve|s) to) )?"
        rf"(?:(?:choose|pick|ask|hold|gain|get|take)s?(?: |$))?(?:(?:only|just) )?(?:both|(?:all )?(?:{_COUNT}))?"
        r"(?: hold| options?)?(?: (?:of|from) (?:these|the following|the list(?: below)?))?"
    ),
    "no choice": r"\b(?:don't|do not|needn't|need not|no need to) (?:have to |need to )?(?:choose|pick)\b",
    "chosen to avoid": r"\b(?:choose|pick)s?\b[^,;]{0,40}(?:\b(?:avoid|ignore|prevent|cancel|escape|not)|n't)\b",
    "varies": r" (?:or|per|for (?:each|every))\b| ?\+",  # choose 1 for each plank
    "optional": r"\b(?:may|can)\b",
    "more": _MORE,
    "makes a count conditional": r"\b(?:if|unless)\b|^or\b",
    "trigger before a count": (  # of a move with no roll, up to its hold or its choice
        rf"(?:{_WHEN}|at the|once per)\b.{{1,300}}?,? "
        r"(?=(?:you (?:may |can )?)?(?:choose|pick|ask|hold|(?:gain|get) \d))"
    ),
    # A phrase's subject. Most of these are matched at the end of the words before the phrase
    "auxiliaries": rf"(?:{_AUXILIARY} ){{1,4}}$",
    "modal": r"\b(?:will|must|may|can)\b",
    "subject": (  # the subject itself, to be cut off
        rf"(?:\b(?:you(?: both| each)?|they|an?|any|(?:all )?your (?:attack|blow)s?)(?:'ll)? )?"
        rf"(?:{_AUXILIARY} ){{0,4}}$"
    ),
    "you": r"\byou(?:'ll)? $",
    "your blows": r"\byour (?:\w++ ){0,2}(?:attack|blow|strike|weapon|shot|magic|spell)s? (?:against [^,]++)?$",
    "your body": r"\byour (?:\w++ )?(?:skin|hide|body|flesh|scales|fur|scars|faith|luck|will|aura|magic|spirit) $",
    "your gang": rf"\byour (?:{_GANG}) $|\b(?:{_GANG})\b(?:[^.;]{{0,80}}\bit|, they) $",
    "the others": (  # everyone with you; your allies
        r"\b(?:every(?:one|body)|any(?:one|body)|those|all (?:parties|pcs|(?:of )?your allies)"
        r"|they (?:all|each)|(?:each|any) (?:ally|pcs?)|allies|your (?:allies|team|teammates|friends|companions))"
        r"(?: (?:who|that|you|to whom|else|with|in|present)\b(?:(?! and )[^,;])*)? $"
    ),
    "you both": (
        r"\b(?:you (?:both|each)|(?:both|each) of you"
        rf"|you and (?:they|them|(?:your|an?|the) (?:{_PERSON}))(?: both| each)?) $"
    ),
    "they": r"\b(?:they|he|she)(?:'ll)? $|\b(?:have|make) them $|\btheir next \w++ (?:against [^,]++)?$",
    "the other": rf"\b(?:the|your|that) (?:other )?(?:{_PERSON}) $",  # the patient; your enemy
    "one person": r"(?:^|[,;:] )(?:(?:one|an?|another) (?:(?!\byou\b)[\w' ]){0,30}|whoever [^,;]++)$",
    "participle": r"(?:add|provid|grant|gain|tak|giv)ing\b",
    "starts with they": rf"(?:they|he|she|(?:the|your|that) (?:{_PERSON}))\b",
    "joins two verbs": r"\)?,? (?:and|to|then|and then) (?:also )?",  # heal 1 and mark xp
    "clause ends": r"(?:^|[,;:.(]|\b(?:and|but|then|so)|\s-)[ .]*+$",  # so the phrase starts a clause
    "when … then": rf"(?:{_WHEN})\b.*\bthen $",
    "infinitive": r"\bto $",  # ring the bell to …
    "someone else": (  # a condition that may end with another person
        r"\b(?:they|who|those|every\w++|anyone|all(?:y|ies)|friends?|others|make|let|help)\b|\b(?:to|or|that|not|n't) $"
    ),
    "makes another act": rf"\b(?:them|him|her|someone|people|others|{_PERSON})s? to $",  # force them to …
    "so do they": r",? and so do(?:es)? (?:they|he|she)\b",
    "about you": (  # a clause that starts with "you", or is an imperative
        r"you\b(?! (?:and|both|all|each|two)\b)|(?:also |then )?"
        r"(?:take|mark|hold|choose|pick|ask|heal|gain|get|deal|inflict|suffer|name|say|tell|describe|do"
        r"|carry|subtract|treat|remove|spend|pay|lose|add|give|roll|use|reduce|raise|increase|erase|clear|recover|regain|earn|receive)\b"
        r"|(?!(?:in|on|at|of|to|for|with|from|by|as|if|when|while|until|unless|after|before|all|that|or|but)\b)"
        r"[a-z]++(?<!s)(?<!\w\wing) (?:(?:the|an?|your|it|them|something)\b|(?-i:[A-Z]))"  # as in "bar the door"
    ),
    "about another": (  # a clause about someone or something else
        r"^(?:it|the|your|their|an?|every\w*+|each|some\w++|all|both|those|whoever)\b"
        r"|\b(?:(?<!what )(?<!how )(?<!why )(?:they|he|she)|who|(?:them|him|her|someone) to)\b"
        r"|\b(?:make|let|help|watch) (?:them|someone|(?:your|an?|the) \w++) \w"  # you let a friend rest and heal 1
    ),
    # What another sentence of the move may say that changes the meaning of a phrase
    "a person": rf"\b(?:some(?:one|body)|another|anyone|those you|n?pcs?|{_PERSON})\b",
    "mentions others": (
        r"\b(?:some(?:one|body)|another|all(?:y|ies)|friends?|patient|wounded|injured|them|their|person|character"
        r"|comrade|companion|teammate|target|creature|a wound|first aid|medical)\b"
    ),
    "tends someone": (
        r"\b(?:patient|wound|injur|hurt|tend|treat|bandag|stitch|patch|nurs|first aid|medic|care for|hands? on)"
        r"|\bheal (?:some|an|other)"
    ),
    "feeds on someone": r"\b(?:kill|slay|feed|drain|bite|devour|your (?:own )?(?:wounds|injuries))",
    "stacks": r"(?<!n't )(?<!not )\b(?:stacks|adds to|in addition to|on top of)\b",  # armor that adds to what is worn
    "limits a bonus": rf"{_THIS} (?:(?:only|also) )?(?:bonus|penalty|lasts?|appl(?:y|ies)|ends|counts(?! for))\b",
    "limits harm": rf"\barmou?r\b|(?:{_THIS}|\bno|\bless) (?:harm|damage)\b|\bunh(?:armed|urt)\b",
    "harm is ap": rf"harm,? \(?(?:{_AP})",
    # Whether a phrase is an effect at all
    "no verb": (  # "+1 to escape when you are alone"; "take +1 forward and +1armor"; "if you are naked, 2-armor"
        r"^(?=\+\d |\+\d[a-z]{3}|-\d ?(?:forward|ongoing|to|on)\b)"
        r"|(?<=[a-z)\]] and )(?=[+-]\d ?[a-z]|\[)"
        r"|(?<=[a-z][,:] )(?=[+-]\d ?(?:forward|ongoing)\b|\d-armou?r(?:[.;]|$))"
    ),
    "opening condition": rf"(?:{_WHEN})\b(?>[^,;:]|, (?=(?:or|and) \w++ $|\w++(?:,| or| and) ))*+",
    "in a condition": (
        rf"\b(?:{_WHEN}|would|unless|until)(?: (?:you|they|someone|anyone))?(?: (?:would|inflict|suffer))? $"
    ),
    "condition goes on": r"\b(?:and|or|who|that) (?:you |they )?$",  # when you fall and …
    "when you": r"when(?:ever)? you ",
    "denied": r"(?:\bnot|n't|\bnever|\bwithout|\bno longer) (?:\w++ ){0,2}$",  # you don't take 2-harm
    "in brackets": r"\([^()]*+$",
    "unarmed": r"\bunarmed\b|\bbare\b",
    "restates hx": r"\bhx\b.{0,30}\+4\b",  # the referee resets Hx at +4 by itself
    # Words before a phrase, or anywhere in its sentence, that may restrict or change it
    "condition": (
        r"\b(?:if|when|whenever|unless|should|otherwise|(?:as|so) long as|(?:each|every|next) time|advanced(?=:))\b"
    ),
    "if": r"\bif\b",
    "starts with when": r"(?:when(?:ever)?|(?:each|every|any) time)\b",
    "you may": r"\byou (?:may|can|could)\b|\b(?:at your option|your choice)\b",
    "may": r"\b(?:may|might|can|could) (?:\w++ ){0,3}$",
    "alternative": (  # the phrase is only one of several choices
        rf"\beither\b|\botherwise\b|\bor (?:you )?$|\bor,? if you (?:prefer|like|wish)|\bfor (?:each|every)\b|{_LISTS}"
    ),
    "doubt": rf"\b(?:might|or|either|until|while|each|per|except|after|once|before|choose to)\b|{_LISTS}",
    "a state": r"\b(?:while|as long as|you(?:'re| are| have))\b",  # a condition that lasts
    "a price": r"\b(?:spend|pay|mark(?! it| them)|give up|sacrifice)",
    "flavor": (  # a clause before the phrase that sets no condition: "You are tough, and …", "Your scars give you …"
        rf"^(?:you|your)\b(?:(?!\b(?:{_WHEN}|can|may|unless|with|against|in|at|on)\b).)*"
        rf"(?:(?:[,;:]|\band|\bso) (?:$|(?={_WHEN}))|(?<!attacks )(?<!blows )(?<!strikes )(?<!weapons )$)"
    ),
    "connective": r"^(?:also|additionally|in addition|furthermore|finally|plus),? ",
    "instead": r"\binstead\b",
    "adds to it": r"\b(?:also|additional(?:ly)?|another|extra|as well|too|more|in addition)\b",
    "for good": r"\b(?:permanent|for good|forever|max)",
    "even on a miss": r"\b(?:even|including) (?:on an? (?:miss|fail|6)|(?:if|when) you miss)|\balways\b",
    # Words after a phrase that may restrict it
    "hedge": r"\b(?:if|when|whenever|unless|or(?! \w)|per|each|every|except|(?:as|so) long as|instead of)\b",
    "a qualifier": rf"(?:^|[,;] )\(?{_QUALIFIER}",  # a clause that says when, how or against whom
    "later qualifier": (  # the same, in a later clause
        r"(?:[,;] |\bbut )(?!to no\b|as |that |because |even |by \w+ing)"
        rf"(?:or\b(?! \w++(?:[.,;]| you | until |$))|{_QUALIFIER})"
    ),
    "trailing trigger": rf"(?:, )?(?>but |only )*+(?:{_WHEN}|after|before|on an? (?:hit|miss|\d)|at the)\b",
    "until": r"until\b|for (?:the next(?! time)|an? |\w++ (?:minute|hour|day))",
    "gives a cause": (  # take 2-harm from the fall
        r"(?:from|as(?! established)|because|due to|in (?:the process|return|exchange)|for (?:your|the) trouble|to"
        r"|right (?:away|now)|now|immediately|anyway|too|also|instead|first|yourself|permanently"
        r"|by \w+ing|worth|relevant|no matter)\b"
    ),
    "not a fixed bonus": (  # it varies, or is added to something other than the holder's own roll
        r"\b(?:per|for (?:each|every)|equal to)\b|^or\b|^[-+]?\d"
        r"|^(?:to|on) (?:(?:the|your|their|his|her|its|an?) (?:\w++'s|(?!.*\b(?:roll|move|attempt)))|harm|damage|armor)"
        r"|^to \w++'s"
        r"|\b(?:ratings?|stats?)\b"
    ),
    "harmless aside": r" ?\((?:in addition|as (?:usual|normal|well)|see |cf\b|e\.g|i\.e|just )[^()]*+\)",
    "harmless detail": (  # "with your own weapons", "which stacks": words that restrict nothing
        r"(?:, )?(?:(?:with|using) (?:your own |your )?(?:weapons?|harm|armou?r)"
        r"|(?:which|that) (?:doesn't |does not )?(?:adds? to|stacks?)|in addition to|on top of"
        r"|(?:from|thanks to) your)\b.*+"
    ),
    "and roll": r",? (?:and|to) roll\b",  # spend 1 stock and roll
    # Cases, and choices such as "mark xp or heal 1"
    "or beside a phrase": r"§\)?(?:, [^,]{1,60}+)?,? or |\bor (?:you )?§",
    "before the first choice": r".*(?:[,;:] |\b(?:either|may|can|must|choose to) )(?:and |but |then )?|",
    "you may at the end": r" ?(?:you )?(?>(?:may|can|must|choose to) )*+$| $",
    "phrase and to": r"[^§]*+§++ to ",  # spend 1 stock to …
    "before an if": r"(?:;|, and) (?=if )",
    "if you do": r"^if you do(?: so| this)?, ",
    "if you don't": r"\bif you do(?:n't| not)\b|\bwhether\b",
    "negation": r"\bnot\b|n't\b|\b(?:fail|refuse|otherwise)",
    # Words that are not listed as left to the table
    "the roll": r"\broll(?: ?\(?2d6\)?)?,? ?(?:\+|(?:plus|with)\b)? ?(?:your )?(?P<name>\w++)(?: spent| suffered)?",
    "spent for the roll": r"\bspend (?:up to )?\d(?: ?[-–] ?\d)?[ -]\w++|\(max[^()]{0,20}\)",
    "spend your hold": r"\bspend (?:(?:1|one|a|of|your|the|that|this) ){0,3}holds?\b|\b(?:1|one)[ -]for[ -](?:1|one)\b",
    "condition before a phrase": (  # unless it has a price, as in "when you give 1-barter"
        rf"^(?:{_WHEN}|at the)\b(?! you (?:give|pay|drop) \d)[^§,]*+(?>, or (?:{_WHEN})\b[^§,]*+)*+,? ?"
    ),
    "filler": (  # words that mean nothing once the phrases are gone
        rf"{_AUXILIARY}\b|\b(?:you(?:'ll|r)?|they|and|but|too|both|each|to|anyway|more|even|however"
        r"|of|from|the|these|following|list|below|options?|questions?)\b"
    ),
    "joined phrase at an end": (  # "§, and …" and "…, and you §": the rest reads well alone
        r"^(?:(?:you|they) )?§[,;]? (?:and|but|then) "
        rf"|(?:[,;]|,? (?:and|but|then))(?: you| they)?(?: {_AUXILIARY})? §\W*+$"
    ),
    # Words that a result reports as not applied
    "bookkeeping": (
        r"\d|\b(?:harm|damage|armou?r|xp|barter|hx|re-?roll|(?:dis)?advantage(?! of)|to (?:the|your) roll)\b"
        rf"|(?<!\ba )\b(?:mark|erase|shift) |\brolls?(?: \w++)? ?\+|\brolls? (?:with|twice)\b"
        rf"|\bspend (?:{_COUNT})\b|\b(?:{_COUNT}) hold\b"
    ),
    "asks for nothing": (  # an opening condition, "7-9", the ratings of gear, and an applied phrase's condition
        rf"^(?:{_WHEN})\b[^,]*+,|{_RESULT}|(?<!harm )\((?![+-])[^()]*+\)|… (?:{_WHEN})\b[^,]*+"
        rf"|\b(?:{_WHEN})\b[^,…]{{0,200}}+…"
    ),
}


class _CompiledOnUse(dict[str, re.Pattern[str]]):
    """Compiling them all would slow every start, and most runs read no pasted move."""

    def __missing__(self, name: str) -> re.Pattern[str]:
        return self.setdefault(name, re.compile(_TABLE[name], re.IGNORECASE))


PATTERNS = _CompiledOnUse()


def has(text: str, *names: str) -> bool:
    """Whether any of these patterns is found in the text."""
    return any(PATTERNS[name].search(text) for name in names)
