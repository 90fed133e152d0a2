"""A person or program at the public topics."""

import json
import time
import uuid

import numpy as np
from nav2_msgs.srv import ClearEntireCostmap
from nav_msgs.msg import Path
from std_msgs.msg import String

from .spinning import LATCHED, Spinning
from .waiting import wait_for

ENDS = ('arrived', 'failed', 'stopped', 'asking', 'ignored', 'previewed')


class User(Spinning):
    """The lists hold what has come since `forget`."""

    def __init__(self, namespace):
        super().__init__('user', namespace)
        self.statuses, self.routes, self.paths, self.replies = [], [], [], []
        for topic, kind, qos, heard, read in (
            ('status', String, LATCHED, self.statuses, lambda message: json.loads(message.data)),
            ('route', String, LATCHED, self.routes, lambda message: json.loads(message.data)),
            ('path', Path, LATCHED, self.paths, _points),
            ('reply', String, 100, self.replies, lambda message: message.data),
        ):
            self.node.create_subscription(kind, f'nav_language/{topic}', _keep(heard, read), qos)
        self._speech = self.node.create_publisher(String, 'speech', 100)
        self._requests = self.node.create_publisher(String, 'nav_language/request', 100)

    def forget(self):
        for heard in (self.statuses, self.routes, self.paths, self.replies):
            heard.clear()

    def listeners(self):
        """The identities of the subscriptions to `speech`; a killed node's lingers for a while."""
        found = self.node.get_subscriptions_info_by_topic(self.node.resolve_topic_name('speech'))
        return {bytes(each.endpoint_gid) for each in found}

    def say(self, text):
        self._speech.publish(String(data=text))

    def request(self, text, *, preview=False):
        """Send a request, and return its id."""
        name = uuid.uuid4().hex[:8]
        content = {'version': 1, 'id': name, 'text': text, 'preview': preview}
        self._requests.publish(String(data=json.dumps(content)))
        return name

    def status(self, name=None, states=None, seconds=30.0):
        """Wait for the first status with this id and one of these states; None allows any."""

        def found():
            named = (each for each in self.statuses if name in (None, each['id']))
            return next((each for each in named if not states or each['state'] in states), None)

        return wait_for(found, lambda: f'{states} of {name}; heard {self.statuses[-3:]}', seconds)

    def outcome(self, name, seconds=120.0):
        return self.status(name, ENDS, seconds)

    def plan(self, name):
        """The route that a request got, and its path, which carries no id."""
        route = wait_for(lambda: [each for each in self.routes if each['id'] == name], 'a route')[0]
        end = route['actions'][-1]['pose'][:2]

        def paths():
            return [
                each for each in self.paths if len(each) and np.allclose(each[-1], end, 0, 0.01)
            ]

        wait_for(paths, 'a path')
        time.sleep(0.1)  # An earlier path may have had the same end.
        return route, paths()[-1]

    def cancel(self):
        """End any drive, and the conversation with it."""
        self.outcome(self.request('cancel'), 30)

    def wait_until_heard(self):
        """Wait until the interpreter has a map and a pose, and answers."""

        def previews():
            try:
                return self.outcome(self.request('turn left', preview=True), 2)['state'] != 'failed'
            except TimeoutError:
                return False

        wait_for(previews, lambda: f'the interpreter; heard {self.statuses[-1:]}', 120)

    def clear_costmaps(self):
        for name in ('local_costmap', 'global_costmap'):
            self.call(ClearEntireCostmap, f'{name}/clear_entirely_{name}')


def _keep(heard, read):
    return lambda message: heard.append(read(message))


def _points(path):
    return np.array([[each.pose.position.x, each.pose.position.y] for each in path.poses])
