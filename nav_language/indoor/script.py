"""Steps in the order of the words made into steps in the order of driving.

Corrections are applied here, whether what they correct was said in the same utterance or in an
earlier one.
"""

from collections.abc import Sequence
from dataclasses import replace

from nav_language.indoor.corrections import corrected
from nav_language.indoor.labels import (
    AGAIN,
    ANCHORS,
    AT_THE_END,
    CUE,
    EARLIER,
    HANDED,
    INSTEAD,
    MOTIONS,
    PICKS,
    SIGNALS,
)
from nav_language.indoor.referents import Referents
from nav_language.indoor.steps import Step
from nav_language.indoor.words import count_in, feature_in, is_pronoun, quantity_in, rank_in
from nav_language.language.tokens import tokens_of
from nav_language.route.route import NoRouteError

_LINKS = {'and', 'then', 'but', 'also', 'afterwards', 'plus'}
_RETRACTIONS = {
    *('no', 'not', 'nope', 'sorry', 'actually', 'instead', 'mean', 'meant', 'rather', 'wait'),
    *('scrap', 'scratch', 'forget', 'make', 'correction', 'oops', 'thought', 'thoughts', 'hang'),
    *('change', 'better', 'cancel', 'ignore', 'what', 'hold', 'belay', 'strike', 'mind', 'wrong'),
}


def adds_to_a_route(steps: Sequence[Step], first_word: str, *, under_way: bool) -> bool:
    """Whether an utterance builds on the directions in force, rather than replacing them.

    Args:
        under_way: They gave a route, which words on how to get there may change.
    """
    said = [step for step in steps if step.act not in SIGNALS]
    moves = [step for step in said if step.act in MOTIONS and step.timing != EARLIER]
    linked = first_word in _LINKS or any(step.act == 'more' for step in steps)
    if linked or not moves or said[0].act == 'fix' or said[0].timing == INSTEAD:
        return True
    return under_way and all(_is_a_side(s) or _is_a_via(s) or _is_only_how_far(s) for s in moves)


def swapped(
    earlier: Sequence[Step], said: Sequence[Step], words: Sequence[str]
) -> tuple[int, Step] | None:
    """For "the wardrobe, not the desk": which earlier step is taken back, and its correction."""
    text = f' {" ".join(words)} '.replace(' the ', ' ').replace(' instead of ', ' not ')
    for index, step in enumerate(earlier):
        name = step.words('place')
        if name and step.act in MOTIONS and f' not {" ".join(name)} ' in text:
            rest = [each for each in said if each.words('place') not in (name, ())]
            if len(rest) == 1 and rest[0].act in ('fix', step.act):
                return index, replace(rest[0], act='fix', timing='')
    return None


class Script:
    """The steps so far.

    Args:
        asked_about: The earlier step that a question is open on; fragments answer that first.
    """

    def __init__(self, earlier: Sequence[Step] = (), asked_about: int | None = None) -> None:
        self._steps = list(earlier)
        self._earlier = earlier
        self._asked_about = asked_about
        self._referents = Referents()
        self._anchor: Step | None = None  # The last move of this utterance that is in its order.
        self._just_corrected = False
        self._put_first = 0

    def extended(self, said: Sequence[Step]) -> tuple[Step, ...]:
        """Raises `NoRouteError` if a correction fits no step."""
        explained = any(step.act == 'fix' and step.without(CUE).spans for step in said)
        for step in map(_tidied, said):
            if step.act == 'stop':
                self._steps, self._anchor = [], None
            elif step.act == 'mention':
                self._referents.mention(step, self._steps)
            elif step.act == 'fix':
                if step.without(CUE).spans or not explained:
                    self._fix(step)
            elif step.act not in SIGNALS:
                self._add(self._referents.resolved(step, self._steps))
        return tuple(_without_announcement(self._steps))

    def _add(self, step: Step) -> None:
        if self._just_corrected and any(_restates(step, each) for each in self._steps):
            return
        self._just_corrected = False
        if step.act == 'avoid' and self._drop_stop(step):
            return
        if self._steps and self._steps[-1].act == 'go' and self._glosses(step):
            return
        step = self._counted_on(step)
        moves = [index for index, each in enumerate(self._steps) if each.act in MOTIONS]
        if step.act not in MOTIONS or not moves:
            self._steps.append(step)
        elif self._replaces(step):
            alike = [index for index in moves if self._steps[index].act == step.act]
            self._steps[(alike or moves)[-1]] = step
            self._just_corrected = True
        elif _completes(step, last := self._steps[-1]):
            self._steps[-1] = step = last.adding(*step.without(*dict(last.spans)).spans)
        elif self._comes_earlier(step, self._steps[moves[-1]]):
            self._steps.insert(self._place_for(step, moves), step)
            return
        else:
            self._steps.append(step)
        if step.act in MOTIONS:
            self._anchor = step

    def _glosses(self, step: Step) -> bool:
        """Whether it only says more of the destination: "that's between A and B", "go right in"."""
        if step.act == 'between' and not {'thats', 'is', 'one', 'which'}.isdisjoint(step.lead[-3:]):
            self._steps[-1] = self._steps[-1].adding(
                *(('near', each) for each in step.all('place'))
            )
            return True
        return step.act == 'walk' and not step.without(CUE).spans and 'in' in step.said.split()[-1:]

    def _drop_stop(self, avoid: Step) -> bool:
        """Whether it takes back one of several moves that an earlier utterance asked for."""
        moves = [each for each in self._steps if each.act in MOTIONS]
        name = avoid.words('place')
        dropped = [each for each in moves if each in self._earlier and each.words('place') == name]
        if not name or len(dropped) in (0, len(moves)):
            return False
        self._steps = [each for each in self._steps if each not in dropped]
        return True

    def _counted_on(self, step: Step) -> Step:
        """In "skip the first door on the left and take the second", the count is from the start."""
        last = self._steps[-1] if self._steps else Step('')
        kind = feature_in(last.words('place')) if last.act in ('pass', 'avoid', 'see') else None
        of_that_kind = kind and (not step.has('place') or feature_in(step.words('place')) == kind)
        if step.act not in ('go', 'through', 'turn') or not of_that_kind:
            bare = step.act in ('go', 'through') and step.has('nth') and not step.has('place')
            if bare and not (self._steps or step.has(*HANDED, *ANCHORS)):
                raise NoRouteError(f'I do not know what "{step.said}" refers to.')
            return step.adding(('place', ('door',))) if bare else step
        if not step.has('nth', AGAIN):
            return step
        rank = rank_in(step.words('nth'))
        if rank > max(rank_in(last.words('nth')) + count_in(last.words('count')), 1):
            self._steps.pop()
        elif not rank and last.has('count', 'nth'):
            step = step.adding(('nth', ('next',)))
        if not step.has(*HANDED) and last.has('side'):
            step = step.adding(('side', last.words('side')))
        return _tidied(step if step.act == 'turn' else step.adding(('place', last.words('place'))))

    def _replaces(self, step: Step) -> bool:
        """Within an utterance, nothing is taken back without a word that says so."""
        retracted = not _RETRACTIONS.isdisjoint((*step.lead, *step.said.split()))
        return step.timing == INSTEAD and (retracted or self._anchor is None)

    def _comes_earlier(self, step: Step, last: Step) -> bool:
        """Grammar overrules the reader: "but first" is earlier, and so is a side after the goal."""
        words = (*step.lead, *step.said.split()[-1:])
        if 'but' in words and 'first' in words[words.index('but') :]:
            return True
        says_how = _is_a_side(step) or (_is_a_via(step) and self._anchor is None)
        trails = says_how and last.act == 'go' and {'then', 'after'}.isdisjoint(step.lead)
        return (
            step.timing == EARLIER and not (step.act == 'through' and step.has('nth'))
        ) or trails

    def _place_for(self, step: Step, moves: list[int]) -> int:
        anchored = [index for index in moves if self._steps[index] is self._anchor]
        if anchored or step.act != 'go':
            return (anchored or moves)[-1]
        self._put_first += 1  # "But first" goes before all that an earlier utterance asked for.
        return moves[self._put_first - 1]

    @property
    def _asked_which_one(self) -> bool:
        asked = [step for index, step in enumerate(self._steps) if index == self._asked_about]
        return any(s.act == 'go' and not feature_in(s.words('place')) for s in asked)

    def _fix(self, fix: Step) -> None:
        fix = fix.without(CUE, *['place'] * is_pronoun(fix.words('place')))
        if not fix.spans:
            raise NoRouteError(f'I do not know what to change for "{fix.said}".')
        latest_first = [i for i, step in enumerate(self._steps) if step.act in MOTIONS][::-1]
        asked = [] if self._asked_about is None else [self._asked_about]
        if asked and dict(fix.spans).keys() == {'nth'} and self._asked_which_one:
            fix = fix.adding(('nearest', ()))  # A question offers places from the nearest on.
        for exactly in (True, False):
            for index in (each for each in (*asked, *latest_first) if each < len(self._steps)):
                if step := corrected(self._steps[index], fix, exactly=exactly):
                    self._anchor = step if self._steps[index] is self._anchor else self._anchor
                    self._steps[index], self._just_corrected = step, True
                    return
        mentioned = self._referents.mentioned
        if mentioned and (step := corrected(mentioned, fix, exactly=False)):
            self._referents.mentioned = step
        elif fix.has('place'):
            self._add(replace(fix, act='go', timing=''))
        elif (quantity := quantity_in(fix.words('amount'))) and quantity.kind == 'distance':
            self._add(replace(fix, act='walk', timing=''))
        else:
            raise NoRouteError(f'I do not know what "{fix.said}" refers to.')


def _tidied(step: Step) -> Step:
    """Settle what people say in two ways."""
    roles, amount = [role for role, _ in step.spans], step.words('amount')
    lies_there = step.act in ('go', 'mention') or step.has('near')
    if lies_there and step.has('place') and 'end' in roles[roles.index('place') :]:
        step = step.without('end', 'farthest').adding((AT_THE_END, ()))  # Not "the end of it".
    to_the_end = (
        step.act in ('go', 'through') and step.part == 'end' and not step.has('place', 'nth')
    )
    if to_the_end or (step.act == 'go' and step.without(CUE).spans == (('place', ('wall',)),)):
        step = replace(step, act='walk')
    if (
        f'this {" ".join(step.words("place"))}' in step.said
        and step.has('place')
        and not step.has(*ANCHORS, *PICKS)
    ):
        step = step if feature_in(step.words('place')) else step.adding(('nearest', ()))
    has_a_number = quantity_in(amount) or any(token.quantity for token in tokens_of(amount))
    if step.act == 'turn' and step.has('about', 'dir') and not has_a_number:
        step = step.without('amount')
    if step.act in ('turn', 'walk') and step.has('side') and not step.has('dir', 'place'):
        return step.without('side').adding(('dir', step.words('side')))
    if step.act in ('go', 'through', 'pass', 'see') and step.has('dir') and step.has('place'):
        return step.without('dir').adding(('side', step.words('dir')))
    return step


def _is_a_side(step: Step) -> bool:
    return step.act == 'pass' and step.has('side', 'lane') and not step.has('nth', 'count')


def _is_a_via(step: Step) -> bool:
    name = step.words('place')
    named = len(name) > 1 or (bool(name) and not feature_in(name))
    return step.act == 'through' and named and not step.has('nth', 'side', 'end', 'middle')


def _is_only_how_far(step: Step) -> bool:
    return step.act in ('walk', 'through') and bool(step.part) and not step.has('place')


def _completes(step: Step, last: Step) -> bool:
    """Whether two steps are one that was said in two breaths."""
    if step.act != last.act:
        return False
    if step.act == 'circle':
        return not (step.has('place') and last.has('place')) or step.has(AGAIN)
    if step.act == 'leave' or (step.act == 'through' and step.has(AGAIN) and not step.part):
        return True
    follows = not {'then', 'again'}.isdisjoint(step.lead)
    if step.act == 'turn':
        no_way_yet = not last.has('dir', 'about') and not (
            last.has('amount') and step.has('amount')
        )
        return no_way_yet or (last.has('about') and step.has('about') and not follows)
    all_the_way = last.act == 'walk' and last.part == 'end' and not last.has('place')
    return all_the_way and not step.has('amount', 'dir') and not follows


def _restates(step: Step, earlier: Step) -> bool:
    return step.act == earlier.act and step.without(CUE).spans == earlier.without(CUE).spans


def _without_announcement(steps: list[Step]) -> list[Step]:
    """In "you want the lab: go out, turn left, and it's there", the lab is visited once."""
    moves = [step for step in steps if step.act in MOTIONS]
    if len(moves) < 4 or moves[0].act != 'go' or moves[-1].act != 'go':
        return steps
    only_the_way = all(step.act not in ('go', 'circle') for step in moves[1:-1])
    if only_the_way and moves[0].words('place') == moves[-1].words('place') != ():
        return [step for step in steps if step is not moves[0]]
    return steps
