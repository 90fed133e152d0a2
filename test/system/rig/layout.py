"""What a stack is made of."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    """Lengths are metres.

    Attributes:
        map_file: A map.yaml with a landmarks.yaml beside it or, with a datum, an OSM file.
        start: x, y and yaw in the map frame.
        footprint: The corners of the robot, instead of its radius.
        keepout: Shapes for the mask of Nav2's KeepoutFilter.
        datum: The latitude and longitude of the map frame's origin. Nav2 then has no map.
        fixes: Publish the robot's position on `gps/fix`, and do not tell our nodes the datum.
        stock_timing: Keep the behaviour tree's own tick and timeout. The tick doubles what a stack
            costs, and on a busy machine the timeout aborts goals at random.
        parameters: More parameters for our nodes.
    """

    map_file: Path
    start: tuple
    namespace: str = ''
    radius: float = 0.2
    footprint: tuple = ()
    keepout: tuple = ()
    datum: tuple | None = None
    fixes: bool = False
    stock_timing: bool = False
    parameters: dict = field(default_factory=dict)

    def topic(self, name):
        return '/' + '/'.join(filter(None, [self.namespace, name]))

    def ros_arguments(self, parameter_file, *remappings):
        rules = [f'__ns:={self.topic("")}', '/tf:=tf', '/tf_static:=tf_static', *remappings]
        flags = [word for rule in rules for word in ('-r', rule)]
        return ['--ros-args', '--params-file', str(parameter_file), *flags]
