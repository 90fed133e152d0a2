"""What the indoor reader can say of a word; `docs/marking.md` explains each label."""

MOTIONS = (
    *('go', 'pass', 'through', 'between', 'walk', 'turn', 'face', 'away', 'leave', 'circle'),
    'return',
)
SIGNALS = ('more', 'stop', 'pause', 'resume', 'yes', 'no', 'where')
DESCRIPTIONS = ('see', 'beyond', 'mention')
ACTS = (*MOTIONS, 'avoid', *DESCRIPTIONS, 'fix', 'cannot', *SIGNALS)
IN_ORDER, EARLIER, INSTEAD = TIMINGS = ('', '<', '!')

ANCHORS = ('near', 'far', 'opposite', 'after', 'before')
PICKS = ('nearest', 'farthest', 'behind', 'ahead', 'other')
HANDED = ('dir', 'side', 'lane')
PARTS = ('end', 'middle', 'front', 'rear')
AGAIN, AT_THE_END = 'again', 'at the end'
"""Roles that no word has: the place is the one before; it lies at the end of the way or anchor."""
NO_ROLE, CUE = '', 'cue'
"""A cue is the words of a step that has no other role."""
ROLES = (
    *(NO_ROLE, CUE, 'place', 'dir', 'side', 'lane', 'about', 'back', 'amount', 'count', 'nth'),
    *('label', *ANCHORS, *PICKS, *PARTS, 'short', 'past'),
)
