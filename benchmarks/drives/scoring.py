"""The scorer's verdict on the plan and on the track."""

import runpy


class Scorer:
    def __init__(self, script, map_file):
        names = runpy.run_path(str(script))
        self._fault, self._floor = names['fault'], names['Floor'](map_file)

    def faults(self, case, answer):
        plan = answer | {'path': answer['planned_path'], 'yaw': answer['planned_yaw']}
        return {
            'planned_fault': self._fault(self._floor, case, plan),
            'driven_fault': self._fault(self._floor, case, answer),
        }
