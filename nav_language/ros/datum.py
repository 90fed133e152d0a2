"""Where on earth the map frame lies, from satellite fixes."""

from collections import deque
from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import NavSatFix, NavSatStatus

from nav_language.errors import NavLanguageError
from nav_language.world import Pose
from nav_language.world.geometry import Floats
from nav_language.world.projection import datum_of, middle_of

_FIXES = 5
_MOST_ERROR = 10.0
_FARTHEST = 100_000.0


class DatumFinder:
    """Calls `on_datum` once, with the latitude and longitude of the map frame's origin.

    Args:
        locate: Gives the robot's pose in the map frame, whose x must point east.

    Attributes:
        problem: What it still waits for, or nothing once the datum is known.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        locate: Callable[[], Pose],
        on_datum: Callable[[tuple[float, float]], None],
    ) -> None:
        self._topic = node.resolve_topic_name(topic)
        self.problem = f'no GPS fix has come on {self._topic}'
        self._locate, self._on_datum = locate, on_datum
        self._estimates: deque[Floats] = deque(maxlen=_FIXES)
        node.create_subscription(NavSatFix, topic, self._on_fix, qos_profile_sensor_data)

    def _on_fix(self, fix: NavSatFix) -> None:
        if not self.problem:
            return
        try:
            self._estimates.append(datum_of(self._position(fix), self._point()))
        except NavLanguageError as error:
            self.problem = str(error)
            return
        datum, spread = middle_of(np.array(self._estimates))
        if len(self._estimates) < _FIXES:
            self.problem = f'too few GPS fixes have come on {self._topic}'
        elif not spread <= _MOST_ERROR:
            self.problem = f'the GPS fixes on {self._topic} disagree with how I have moved'
        else:
            self.problem = ''
            self._on_datum(datum)

    def _position(self, fix: NavSatFix) -> Floats:
        on_earth = abs(fix.latitude) < 90 and abs(fix.longitude) <= 180
        unset = fix.latitude == fix.longitude == 0
        if fix.status.status < NavSatStatus.STATUS_FIX or unset or not on_earth:
            raise NavLanguageError(f'the GPS receiver on {self._topic} has no fix')
        east, north = fix.position_covariance[0], fix.position_covariance[4]
        rated = fix.position_covariance_type != NavSatFix.COVARIANCE_TYPE_UNKNOWN
        if rated and not (east <= _MOST_ERROR**2 and north <= _MOST_ERROR**2):
            raise NavLanguageError(
                f'the GPS fix on {self._topic} is uncertain by over {_MOST_ERROR:g} metres'
            )
        return np.array([fix.latitude, fix.longitude])

    def _point(self) -> Floats:
        point = self._locate().point
        if not np.hypot(*point) <= _FARTHEST:
            raise NavLanguageError("I am too far from the map frame's origin to place it by GPS")
        return point
