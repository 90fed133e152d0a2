"""A node with a context and a thread of its own."""

import threading

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile

from .waiting import result_of, wait_for

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Spinning:
    def __init__(self, name, namespace):
        self._context = rclpy.Context()
        self._context.init(args=[], initialize_logging=False)
        self.node = rclpy.create_node(
            name,
            namespace=namespace,
            context=self._context,
            enable_rosout=False,
            start_parameter_services=False,
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        self._clients = {}

    def call(self, kind, service, **fields):
        """A service's response. A request made just after discovery can be lost, so ask again."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        wait_for(client.service_is_ready, service)
        try:
            return result_of(client.call_async(kind.Request(**fields)), service, 10)
        except TimeoutError:
            return result_of(client.call_async(kind.Request(**fields)), service)

    def close(self):
        self._closing = True
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def _spin(self):
        while not self._closing:
            self._executor.spin_once(timeout_sec=1.0)
