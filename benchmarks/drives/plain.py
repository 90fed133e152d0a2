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
        wait_for(self._client.server_is_ready, 'navigate_through_poses')

    def drive(self, route, seconds):
        """The state and cause in which the goal ends."""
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
        handle = result_of(self._client.send_goal_async(goal), 'Nav2 to answer')
        if not handle.accepted:
            return 'failed', 'Nav2 refused'
        try:
            response = result_of(handle.get_result_async(), 'Nav2 to finish', seconds)
        except TimeoutError:
            result_of(handle.cancel_goal_async(), 'Nav2 to cancel')
            return 'timeout', None
        if response.status == GoalStatus.STATUS_SUCCEEDED:
            return 'arrived', None
        return 'failed', f'Nav2 gave up with error {getattr(response.result, "error_code", 0)}'
