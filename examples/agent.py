"""Preview a route, drive it if it looks right, and learn the outcome.

usage: python3 agent.py "go past the sofa on its left, then to the fridge"
"""

import json
import sys
import uuid

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

LAST_STATES = ('arrived', 'stopped', 'failed', 'asking', 'previewed', 'ignored')
LATCHED = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Agent:
    def __init__(self, node):
        self.node, self.statuses, self.routes = node, {}, {}
        self._requests = node.create_publisher(String, 'nav_language/request', 10)
        node.create_subscription(String, 'nav_language/status', self._keep(self.statuses), LATCHED)
        node.create_subscription(String, 'nav_language/route', self._keep(self.routes), LATCHED)
        self.wait(lambda: self.statuses and self._requests.get_subscription_count())

    def ask(self, text, *, preview=False):
        """The last status of a request."""
        name = uuid.uuid4().hex
        request = {'version': 1, 'id': name, 'text': text, 'preview': preview}
        self._requests.publish(String(data=json.dumps(request)))
        self.wait(lambda: self.statuses.get(name, {}).get('state') in LAST_STATES)
        return self.statuses[name]

    def wait(self, condition):
        while not condition():
            rclpy.spin_once(self.node, timeout_sec=0.1)

    @staticmethod
    def _keep(by_id):
        def keep(message):
            content = json.loads(message.data)
            by_id[content['id']] = content

        return keep


def main(text):
    rclpy.init()
    agent = Agent(rclpy.create_node('agent'))
    status = agent.ask(text, preview=True)
    if status['cause'] is None:
        agent.wait(lambda: status['id'] in agent.routes)
        print('Route:', agent.routes[status['id']]['description'])
        status = agent.ask(text)
    print('Outcome:', status['state'], status['cause'] or '')
    return int(status['state'] != 'arrived')


if __name__ == '__main__':
    sys.exit(main(sys.argv[1]))
