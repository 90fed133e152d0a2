"""The words that street directions turn on, and those that make no difference.

The cue "not" stands for all that the grammar must leave to the reader.
"""

COMPASS = ('east', 'northeast', 'north', 'northwest', 'west', 'southwest', 'south', 'southeast')
_MEANINGS = {
    ',': ', then',
    'go': 'go going walk walking head heading continue continuing carry proceed drive move travel '
    'roll run come get getting bring navigate face',
    'follow': 'follow following along down up stay staying stick remain becomes',
    'turn': 'turn turning turns turnings make making hang swing',
    'take': 'take taking join leave use enter',
    'bear': 'bear veer slight slightly',
    'sharp': 'sharp sharply hard',
    'curve': 'curve curves curved curving bend bends bending swings winds bears veers',
    'stop': 'stop wait finish halt stopping ending destination arrive arrived meet',
    'pass': 'past pass passing passed cross crossing crossed across over through thru beyond',
    'skip': 'skip ignore ignoring',
    'at': 'at by outside opposite near beside',
    'to': 'to until till til reach reached reaching hit meets joins crosses',
    'see': 'see seeing find notice spot',
    'onto': 'onto into',
    'towards': 'towards toward',
    'straight': 'straight ahead forward forwards',
    'junction': 'junction junctions intersection intersections corner corners',
    'crossroads': 'crossroad crossroads',
    'block': 'block blocks',
    'light': 'light lights signal signals stoplight stoplights',
    'street': 'street streets road roads avenue boulevard lane',
    'path': 'path footpath footway alley alleyway driveway',
    'roundabout': 'roundabout roundabouts rotary',
    'end': 'end ends bottom top',
    'next': 'next',
    'it': 'it that',
    'with': 'with keeping',
    'not': 'not dont never without avoid avoiding except unless if no instead rather sorry mean '
    'actually cant wont isnt or but maybe wrong oops scratch case say tell '
    'minute minutes seconds hour hours oclock later tomorrow tonight '
    'back backwards reverse under behind via last half halfway midway middle steps step',
    **{point: f'{point} {point}ward {point}wards {point}bound' for point in COMPASS},
}
_THEMSELVES = (
    '. and left right leftside rightside keep on in of for after before when is one around '
    'exit bridge tunnel fork mainroad thither'
)
_FILLERS = (
    'the a an your you youll youre youve me us i we them this thats its there here where from '
    'will should can could would have has are want need please thanks thank robot okay ok well '
    'just about roughly approximately another more further farther again now so finally as due '
    'all way round off out very immediately immediate directly bit few both same nearest closest '
    'id like lets yeah any nearby mini branch direction '
    'traffic side hand little small big large long wide narrow busy quiet'
)
_ONLY_IN_PHRASES = (
    'main major u t front level close far other soon once set sets pick pull look be theres do '
    'dead runs comes makes splits forks divides too gone away which short centre center circle '
    'zebra pedestrian'
)
CUES = {word: word for word in _THEMSELVES.split()}
CUES |= {word: cue for cue, words in _MEANINGS.items() for word in words.split()}
FILLERS = frozenset(_FILLERS.split())
_KNOWN = {*CUES, *FILLERS, *_ONLY_IN_PHRASES.split()}


def is_cue(word: str) -> bool:
    """Whether directions use the word, so that it is no name."""
    return word in _KNOWN
