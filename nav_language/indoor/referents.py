"""What "it", "there", "that dock" and a bare number stand for."""

from collections.abc import Sequence
from dataclasses import replace

from nav_language.indoor.labels import AGAIN, ANCHORS, AT_THE_END, CUE, PARTS, PICKS
from nav_language.indoor.steps import Span, Step
from nav_language.indoor.words import is_pronoun, relabelled

_WHICH_ONE = (*ANCHORS, *PICKS, AT_THE_END)


class Referents:
    """A place that was mentioned is the likelier destination; one just named, the likelier rest."""

    def __init__(self) -> None:
        self.mentioned: Step | None = None
        self._named_since = False

    def mention(self, step: Step, earlier: Sequence[Step]) -> None:
        self.mentioned, self._named_since = self.resolved(step, earlier), False

    def resolved(self, step: Step, earlier: Sequence[Step]) -> Step:
        """The step with names for its pronouns; one that stands for nothing is left out."""
        latest = next((each for each in reversed(earlier) if each.has('place')), None)
        referent = latest if step.act != 'go' and self._named_since else self.mentioned or latest
        self._named_since |= step.has('place')
        name = step.words('place')
        if is_pronoun(name) and (step.act == 'turn' or (step.act == 'walk' and step.part)):
            return step.without('place')  # "Turn right there" is where the robot then is.
        if step.has('label') and step.act != 'turn':
            kind = (
                name if name and not is_pronoun(name) else latest.words('place') if latest else ()
            )
            labelled = relabelled(kind, step.words('label'))
            return step.without('place', 'label').adding(('place', labelled))
        if step.act == 'go' and self.mentioned and _repeats(step, self.mentioned):
            return step.without('place').adding(*self.mentioned.spans)
        again = step.act == 'go' and latest and earlier[-1] is latest and _is_only(step, latest)
        spans = [each for span in step.spans for each in _filled(span, step, referent, latest)]
        return replace(step, spans=(*spans, *[(AGAIN, ())] * bool(again)))


def _filled(span: Span, step: Step, referent: Step | None, latest: Step | None) -> list[Span]:
    role, words = span
    if role not in ('place', *ANCHORS) or not is_pronoun(words):
        return [span]
    if referent is None or not referent.has('place'):
        return []
    filled = [(role, referent.words('place'))]
    if role == 'place' and not step.has(*_WHICH_ONE, 'nth'):
        filled += [each for each in referent.spans if each[0] in _WHICH_ONE]
        filled += [(AGAIN, ())] * (referent is latest)
    return filled


def _repeats(step: Step, mentioned: Step) -> bool:
    name = mentioned.words('place')
    picks_anew = step.has('near', 'far', *PICKS, *PARTS, 'nth')
    return not picks_anew and step.words('place') in ((), name, name[-1:])


def _is_only(step: Step, latest: Step) -> bool:
    return step.without(CUE).spans == (('place', latest.words('place')),)
