"""The baseline: a route's waypoints as one NavigateThroughPoses goal."""

from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point, Pose, PoseStamped
from nav2_msgs.action import NavigateThroughPoses
from rclpy.action import ActionClient
from std_msgs.msg import Header
from system.rig.robot import quaternion
from system.rig.waiting import result_of, wait_for


class PlainDriver:
    def __init__(self, node):
        self._client = ActionClient(node, NavigateThroughPoses, 'navigate_through_poses')
        self._handle = self._result = None
        wait_for(self._client.server_is_ready, 'navigate_through_poses')

    def send(self, route):
        header = Header(frame_id='map')
        poses = [
            PoseStamped(
                header=header, pose=Pose(position=Point(x=x, y=y), orientation=quaternion(a))
            )
            for x, y, a in (each['pose'] for each in route['waypoints'])
        ]
        goal = NavigateThroughPoses.Goal()
        if hasattr(goal.poses, 'goals'):
            goal.poses.header, goal.poses.goals = header, poses
        else:
            goal.poses = poses
        self._handle = result_of(self._client.send_goal_async(goal), 'Nav2 to answer')
        self._result = self._handle.get_result_async() if self._handle.accepted else None

    def outcome(self, seconds):
        """Wait for the goal's end, and give it as a status."""
        if self._result is None:
            return {'state': 'failed', 'cause': 'Nav2 refused'}
        response = result_of(self._result, 'Nav2 to finish', seconds)
        if response.status == GoalStatus.STATUS_SUCCEEDED:
            return {'state': 'arrived', 'cause': None}
        code = getattr(response.result, 'error_code', 0)
        return {'state': 'failed', 'cause': f'Nav2 gave up with error {code}'}

    def cancel(self):
        result_of(self._handle.cancel_goal_async(), 'Nav2 to cancel')
