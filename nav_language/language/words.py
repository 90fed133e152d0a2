"""Text cut into plain lower-case words, however it was typed or transcribed."""

import re
import unicodedata

MAX_CHARACTERS = 2000
PUNCTUATION = (',', '.')
_NOISES = (
    'cough|sigh|laugh|music|silen|nois|ring|clear|sneez|breath|beep|audi|static|applau|sniff'
    '|chuckl|pause|speak|door|bark|click'
)
_ANNOTATION = re.compile(rf'\[[^\[\]]*\]|\(\s*(?:\w+ )?(?:in)?(?:{_NOISES})\w*(?: \w+)?\s*\)')
_ONLY_A_NOTE = re.compile(r'\s*(?:\([^()]*\)|\*[^*]*\*)[\s.]*')
_WORD = re.compile(
    r'\d+/\d+|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+|,\d\d?(?![\d,]))?'
    r'|(?<![\w.])\.\d+|[^\W\d_]+|[,.;:!?]'
)
_SYMBOLS = (
    (re.compile('([¼½¾])'), r' \1'),
    (re.compile(r'(?<!\S)[-\u2212](?=\.?\d)'), 'minus '),
    (re.compile('[°º]'), ' degrees '),
    (re.compile('&'), ' and '),
    (re.compile(r"(?<=\w)['\u2019`\u00b4](?=\w)"), ''),
    (re.compile(r'\b(dr|mr|mrs|ms|st|ave|[we])\.(?= \w)'), r'\1'),
)
_HESITATIONS = {'um', 'umm', 'uh', 'uhh', 'uhm', 'er', 'erm', 'hmm', 'hm', 'ah'}
_SPELLINGS = {';': '.', '!': '.', '?': '.', ':': ','}


def split_words(text: str) -> list[str]:
    """Words, numerals, commas and full stops, without accents, hesitations or "[Music]"."""
    text = _ANNOTATION.sub(' ', '' if _ONLY_A_NOTE.fullmatch(text) else text.casefold())
    for symbol, spelling in _SYMBOLS:
        text = symbol.sub(spelling, text)
    letters = unicodedata.normalize('NFKD', text).replace('\u2044', '/').casefold()
    text = ''.join(c for c in letters if unicodedata.category(c) not in ('Mn', 'Mc', 'Cf'))
    words: list[str] = []
    for found in _WORD.findall(text):
        word = _SPELLINGS.get(found, found)
        redundant = word in PUNCTUATION and (not words or words[-1] in PUNCTUATION)
        if word not in _HESITATIONS and not redundant:
            words.append(word)
    return words[:-1] if words and words[-1] in PUNCTUATION else words


def spoken_words(text: str) -> list[str]:
    """The words alone, as speech has them."""
    return [word for word in split_words(text) if word not in PUNCTUATION]
