"""Phrases put into the sequence in which they are driven."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from nav_language.interpreter.plain.orders import Order, Spot, Verb

_PLACED: tuple[Verb, ...] = ('turn', 'exit', 'around', 'stop')
_COUNTED = ('junction', 'crossroads', 'light', 'turning', 'roundabout')


@dataclass(frozen=True)
class Phrase:
    """An order or, without one, a break; `places` is for "at the lights", which places another.

    `bare` is for a street's name with no word before it.
    """

    order: Order | None
    places: bool = False
    bare: bool = False


def orders_of(phrases: list[Phrase]) -> list[Order]:
    return _ended(list(_counted_on(_with_referents(list(_in_driving_order(phrases))))))


def _in_driving_order(phrases: list[Phrase]) -> Iterator[Order]:
    """Put "at the lights" before the "turn left" that it follows, and "north" before "50 m"."""
    index = 0
    while index < len(phrases):
        order, index = phrases[index].order, index + 1
        if order is None:
            continue
        following = phrases[index].order if index < len(phrases) else None
        spot = order.spot
        blocks = spot.noun == 'junction' and spot.count and not spot.ordinal
        measured = (spot.noun == 'distance' or blocks) and not phrases[index - 1].places
        if measured and following and following.verb in ('head', 'follow'):
            yield from (following, order)
            index += 1
            continue
        if (
            order.verb == 'reach'
            and phrases[index - 1].bare
            and any(p.order for p in phrases[index:])
        ):
            order = replace(order, verb='follow')  # "To the lights, then High Street to the end."
        if order.verb in _PLACED:
            fronted = index > 1 and phrases[index - 2].places
            first = index
            while index < len(phrases) and _trails(phrases[index], order):
                index += 1
            after = phrases[index].order if index < len(phrases) else None
            if fronted and after and after.verb in _PLACED and not _is_placed(phrases, index):
                index = first
            trailing = [phrase.order for phrase in phrases[first:index] if phrase.order]
            if trailing and after and after.verb == 'follow' and order.verb != 'stop':
                index += 1
                order = replace(
                    order, spot=replace(order.spot, names=order.spot.names or after.spot.names)
                )
            yield from _one_spot(trailing)
        yield order


def _trails(phrase: Phrase, order: Order) -> bool:
    if phrase.order and order.verb == 'stop':
        return phrase.order.verb in ('reach', 'pass', 'before', 'note')
    return phrase.places


def _is_placed(phrases: list[Phrase], index: int) -> bool:
    return index + 1 < len(phrases) and phrases[index + 1].places


def _one_spot(orders: list[Order]) -> list[Order]:
    """Phrases that place one turn or stop: "at the lights by the bank, after the bridge"."""
    spots = [each for each in orders if each.verb == 'reach' and each.spot.noun != 'distance']
    if not spots:
        return sorted(orders, key=lambda each: each.verb == 'before')
    main, *others = spots
    rest = [each for each in orders if not any(each is spot for spot in spots)]
    if main.spot.noun in (*_COUNTED, 'end'):
        names = tuple(name for each in others for name in each.spot.names)
        main = replace(main, spot=replace(main.spot, names=main.spot.names + names))
    return [*(each for each in rest if each.verb != 'note'), main]


def _with_referents(orders: list[Order]) -> list[Order]:
    """Give "it" and "there" the spot that was last spoken of; no orders if "there" has none."""
    settled: list[Order] = []
    for order in orders:
        previous = settled[-1] if settled else Order('stop')
        spot, verb = previous.spot, 'follow' if order.spot == Spot('that') else order.verb
        at_a_street = spot.noun == 'street' and previous.verb != 'follow'
        if verb == 'follow' and at_a_street and not order.spot.names:
            settled.append(Order('follow', spot))  # "Look for High Street, and walk up it."
        elif order.verb == 'reach' and not order.spot.noun:
            if spot.noun in ('place', 'street', 'unknown'):
                settled[-1] = replace(order, spot=spot)  # "There is a bank here. Take me to it."
            elif order.freely:
                return []
        elif order.verb == 'exit':
            settled = [*_up_to_the_roundabout(settled), order]
        elif order.spot == Spot('that') and (previous.verb, spot.noun) != ('reach', 'turning'):
            continue
        elif order.verb == 'pass' and not order.spot.noun:
            if spot.noun not in ('', 'turning', 'distance') and previous.verb != 'pass':
                settled.append(replace(order, spot=replace(spot, count=0, side=0)))
        elif not _says_nothing_new(order, previous):
            settled.append(order)
    return settled


def _up_to_the_roundabout(orders: list[Order]) -> list[Order]:
    """In "turn left at the roundabout, the third exit" one way out is said twice."""
    if orders and (orders[-1].verb, orders[-1].spot) == ('pass', Spot('roundabout')):
        return [*orders[:-1], replace(orders[-1], verb='reach')]
    said = len(orders) > 1 and (orders[-2].verb, orders[-2].spot.noun) == ('reach', 'roundabout')
    return orders[:-1] if said and orders[-1].verb in ('turn', 'straight') else orders


def _says_nothing_new(order: Order, previous: Order) -> bool:
    """As with "follow it", "at that corner" and "cross the lights and stop past the lights"."""
    again = order.verb == previous.verb == 'pass' and order.spot == Spot(previous.spot.noun)
    return again or order.spot.noun == 'this' or order == Order('follow')


def _counted_on(orders: list[Order]) -> Iterator[Order]:
    """In "pass two lights and turn at the third" the count goes on; "the next one" is a light."""
    latest, passed = Spot('junction'), 0
    for order in orders:
        spot = order.spot
        if spot.noun == 'that':
            spot = replace(spot, noun='turning', side=latest.side * (latest.noun == 'turning'))
        if spot.noun == 'one':
            spot = replace(spot, noun=latest.noun, side=spot.side or latest.side)
        if spot.noun in _COUNTED and (spot.count or order.verb != 'turn'):
            passed *= (spot.noun, spot.side) == (latest.noun, latest.side)
            if spot.count > passed > 0 and spot.ordinal:
                spot = replace(spot, count=spot.count - passed)
            latest, passed = spot, passed + max(spot.count, 1)
        if order.verb in ('turn', 'exit', 'around', 'head'):
            passed = 0
        yield replace(order, spot=spot)


def _is_a_sight(order: Order) -> bool:
    return order.verb == 'pass' and order.optional


def _ended(orders: list[Order]) -> list[Order]:
    """Without the stop, and what is only described after it; a last sight is where to stop."""
    verbs = [order.verb for order in orders]
    if 'stop' in verbs:
        stop = len(verbs) - 1 - verbs[::-1].index('stop')
        if any(each.freely or each.spot.noun != 'place' for each in orders[stop + 1 :]):
            return []
        orders = [order for order in orders[:stop] if order.verb != 'stop']
    if orders and (orders[-1].verb in ('note', 'towards') or _is_a_sight(orders[-1])):
        orders[-1] = replace(orders[-1], verb='reach')
    return orders
