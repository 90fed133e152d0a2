"""Set phrases, and the plainer words that stand for them. They apply in this order."""

import re

_PAUSE = r'(?= [,.]| and| please|$)'
_THE = r'(?:the |your |this |that |a )?'
_NAME = r'[SP]\d+'
_CORNER = rf'{_THE}(?:(?:far|near|opposite|left|right|hand) )*(?:corner|intersection)'
_HAS_A_MIDDLE = rf'{_THE}(?:next |O\d+ )?(?:junction|intersection|crossroads|bridge|P\d)'

_BEYOND_THE_GRAMMAR = (
    (r'(?:N\d+|one) U\d+ of D\d+', 'not'),
    (r'(?:pedestrian|zebra) crossing|its far end|couple', 'not'),
    (r'(?:stop|wait) (?:on|at) the (?:bend|curve)|until (?:it|the road) (?:bends|curves)', 'not'),
)
_DESCRIPTIONS = (
    (r'^(?:sorry|actually|right then(?= [,.])|right(?= , so| , okay))', ''),
    (r'(?:you )?cant miss it|dont worry|no (?:rush|hurry)', ''),
    (r'(?:doubles|bends|curves|loops) back(?: on (?:itself|U\d+))?', 'curve'),
    (r'S\d+ (bridge|tunnel)', r'\1'),
    (r'(?:street|road|lane|path) , (S\d+)(?= [,.]|$)', r'\1'),
    (r'if [^.]*too far|, not (?:at )?(?:the )?(?:O\d+|P\d+|left|right)(?: one)?(?= [,.]|$)', ''),
    (r'(^|[.,] |and |then )(?:O1|next)(?: ,|(?= (?:go|head|walk|take|follow|you) ))', r'\1'),
    (r'the front of(?= P\d)', ''),
    (r'(P\d+) , (P\d+)(?= \.|$)', r'\2'),
    (r'(P\d+) (?:building|shop|store)', r'\1'),
    (rf'(P\d+)(?: will be| should be| is)? (?:on|at|in) {_CORNER}(?! of)', r'\1 is'),
    (rf'(?:on|at) {_CORNER}(?:(?<=left corner)|(?<=right corner))', ''),
    (r'(?:after|once) (?:the|your|you|youve|making the) turn(?:ed|ing)?(?! left| right)', ''),
    (r'(?:down|up|along) (?:the|this|that) block|coming up|N\d+ way|without turning(?: off)?', ''),
    (r'((?:bridge|tunnel) (?:\S+ ){0,3})(?:at|to) the (?:far|other) end(?! of)', r'\1'),
    (r'(?:on )?(?:the )?(?:other|far) side(?: of it)?|across the (?:street|road)', ''),
    (r'(?:road|street|it) (?:U\d+ |makes )?a u turn', 'street curve'),
)
_SPOTS = (
    (r'(?:sets?|lot) of|or so', ''),
    (r'O1 (N\d+)', r'\1'),
    (r'(?:next|O1) (P\d+)', r'\1'),
    (r'(?:where|when) (?:it|the road|the street) (?:splits|forks|divides)', 'at fork'),
    (r'where (S\d+) (?:meets|crosses|joins) (S\d+)', r'junction of \1 and \2'),
    (r'round about(?! D)|traffic circle', 'roundabout'),
    (r'(?:main|big|major) (?:road|street)', 'mainroad'),
    (r'(the|next|[OS]\d+) crossing(?! [SP]\d| the)', r'\1 junction'),
    (rf'(?:junction|intersection|corner) with {_THE}(?:traffic )?lights?', 'light'),
    (r'cross (one|N\d+)(?: more)? (?:street|road)s?', r'pass \1 crossroads'),
    (r'(past|pass|skip|ignore) (?:a|the) (left|right) (?:side )?(?:turn|street)', r'\1 O1 \2'),
    (r'(?:(?<=\d )|(?<=next ))cross streets?|side streets?', 'junction'),
    (r'(^|[.,] |and |then |will )end(?! of)', r'\1stop'),
    (r't junction|t intersection|dead end|t|runs out', 'end'),
    (r'as far as (?:you can|it goes)(?: go)?|you cant go(?: any)? f[au]rther', 'to end'),
    (r'(?:comes to an|the far|the other) end', 'end'),
    (rf'the (one|junction|lights?|street|corner) after(?: it| that)?{_PAUSE}', r'next \1'),
    (r'the following', 'next'),
    (r'(north|south) (east|west)(?:wards?)?', r'\1\2'),
    (r'(?:to |towards )?the ((?:north|south)?(?:east|west)|north|south)(?! side| end)', r'\1'),
)
_SIDES = (
    (r'(turn|go|head|bear|veer|keep) to (?:the|your) (left|right)', r'\1 \2'),
    (rf'(?:on|to) {_THE}(left|right)(?: hand)?(?: side)?(?: of the street)?', r'\1side'),
    (r'a?round the corner (left|right)side', r'turn \1'),
    (
        r'(?:street|road|turning)(?: just)? (after|beyond|past|before) ((?:the )?\S+) (\w+t)side',
        r'\3 \1 \2',
    ),
    (r'((?:left|right)(?:side)?|exit) , (S\d+)(?= [,.]|$)', r'\1 onto \2'),
    (r'(?:all|thats) right|right now|right away|right(?= in the middle)', ''),
    (r'(stop|stopping|ending|wait|is|be|its) right', r'\1'),
    (r'(?<!turn )(?<!go )(?<!a )(?<!\d )(?<!next )right(?= (?:to|up to|in front|next to) )', ''),
)
_RELATIONS = (
    (rf'in the (?:middle|centre|center) of(?= {_HAS_A_MIDDLE})', 'at'),
    (r'in front of|next to|level with|across from|close to', 'at'),
    (r'as far as|up to|down to|comes? out (?:on|onto|at)', 'to'),
    (r'short of', 'before'),
    (r'((?:left|right) )(?:beyond|past)(?= it)', r'\1after'),
    (r'as soon as|once', 'when'),
    (r'after that(?! junction| light)|from there', ','),
    (r'(carry|continue|straight|going|go|walk|drive) on to', r'\1 to'),
    (r'(?:on|in) to(?= (?:the )?[SU]\d)', 'onto'),
    (r'(?:, )?(?:which is|that is|this is|thats) (S\d+)', r'onto \1'),
    (r'around(?= D\d)', ''),
)
_VERBS = (
    (rf'(?:go|head|me|us) (?:there|to it|to the (?:closest|nearest)(?: one)?){_PAUSE}', 'thither'),
    (r'(?:dont|do not) (?:turn|take)(?: left| right)?(?: at)?', 'skip'),
    (r'(?:make |do )?(?:a )?u turn|turn a?round|turn back', 'turn around'),
    (r'(turn around(?: ,| and| then)* (?:go|head|walk)) back', r'\1'),
    (rf'(?:past|pass|passing|cross|crossing) {_THE}({_NAME}) and {_THE}({_NAME})(?! is| will)',
     r'pass \1 pass \2'),
    (r'keep (?:to|on)(?= (?:it|this|(?:the )?S\d))', 'follow'),
    (r'make your way|turn to face', 'go'),
    (r'take the (?:road|street) (?:going|heading)(?= north| south| east| west)', 'go'),
    (r'(?:head|make) for(?= (?:the )?[SP]\d)', 'go to'),
    (r'pull (?:up|over|in)', 'stop'),
    (r'pick up', 'take'),
    (r'look (?:out )?for', 'see'),
    (r'will be|be|theres', 'is'),
)  # fmt: skip
_PHRASES = tuple(
    (re.compile(rf'(?<!\S)(?:{pattern})(?!\S)'), meaning)
    for group in (_BEYOND_THE_GRAMMAR, _DESCRIPTIONS, _SPOTS, _SIDES, _RELATIONS, _VERBS)
    for pattern, meaning in group
)


def simplified(text: str) -> str:
    for pattern, meaning in _PHRASES:
        text = ' '.join(pattern.sub(meaning, text).split())
    return text
