"""Where a robot has been."""

import math

import numpy as np

_STILL_SPEED, _STILL_TURN = 0.01, 0.03


class Track:
    """Rows of seconds, x, y and yaw."""

    def __init__(self, rows):
        self.times, *_, self.yaws = (rows := np.array(rows, float)).T
        self.points = rows[:, 1:3]

    @property
    def length(self):
        return length_of(self.points)

    @property
    def turned(self):
        """Radians to the left, whole turns included."""
        return float(np.unwrap(self.yaws)[-1] - self.yaws[0])

    def laps_round(self, point):
        """Anticlockwise laps of a point, from the start to each row."""
        x, y = (self.points - point).T
        bearings = np.unwrap(np.arctan2(y, x))
        return (bearings - bearings[0]) / math.tau

    def thinned(self, spacing=0.05):
        kept = [self.points[0]]
        for point in self.points[1:-1]:
            if math.dist(point, kept[-1]) >= spacing:
                kept.append(point)
        return np.array([*kept, self.points[-1]])

    def halts(self, shortest=0.4):
        """x, y and seconds of each spell without driving or turning, between two with."""
        steps = np.diff(self.times)
        driving = np.hypot(*np.diff(self.points, axis=0).T) > _STILL_SPEED * steps
        turning = np.abs(np.diff(np.unwrap(self.yaws))) > _STILL_TURN * steps
        moving = np.flatnonzero(driving | turning)
        pauses = self.times[moving[1:]] - self.times[moving[:-1] + 1]
        return [
            [*self.points[row].tolist(), float(seconds)]
            for row, seconds in zip(moving[1:], pauses, strict=True)
            if seconds >= shortest
        ]


def length_of(points):
    return float(np.hypot(*np.diff(points, axis=0).T).sum())
