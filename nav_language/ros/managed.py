"""A lifecycle node with checked parameters and diagnostics."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter
from std_msgs.msg import Header

from nav_language.errors import NavLanguageError
from nav_language.ros.messages import steady_timer
from nav_language.ros.settings import Shared, declare, names_of, settings_of

_DONE, _FAILED = TransitionCallbackReturn.SUCCESS, TransitionCallbackReturn.FAILURE


@dataclass(frozen=True)
class Health:
    """What a node is doing, and what keeps it from its work."""

    doing: str
    problems: list[str] = field(default_factory=list)


class Work(Protocol):
    """All that a node holds between configuring and cleaning up."""

    def activate(self) -> None: ...

    def deactivate(self) -> bool:
        """End any drive and take no other; True once nothing is left to wait for."""

    def health(self) -> Health: ...

    def close(self) -> None:
        """End its threads. Its topics and timers are destroyed for it."""


class ManagedNode(LifecycleNode):
    """Configures and activates itself, unless `autostart` leaves that to a lifecycle manager.

    Raises:
        NavLanguageError: A parameter is wrong or, with `autostart`, configuring failed.
    """

    def __init__(self, name: str, kind: type[Shared], **options: Any) -> None:
        super().__init__(name, **options)
        self._kind = kind
        self._work: Work | None = None
        self._failure: NavLanguageError | None = None
        self._is_active = False
        self._diagnostics = self.create_publisher(DiagnosticArray, '/diagnostics', 1)
        steady_timer(self, 1.0, self._diagnose)
        declare(self, kind)
        self.add_on_set_parameters_callback(self._check)
        self._permanent = self._entities()
        if settings_of(self, kind).autostart:
            self.trigger_configure()
            if self._failure:
                raise self._failure
            self.trigger_activate()

    def build(self, settings: Any) -> Work:
        """Raises `NavLanguageError` if a file or a package is missing or wrong."""
        raise NotImplementedError

    def wind_down(self) -> bool:
        """Stop any drive before the node goes; True once nothing is left to wait for."""
        self._is_active = False
        return self._work is None or self._work.deactivate()

    def destroy_node(self) -> Any:
        if self._work:
            self._work.close()
        return super().destroy_node()

    def on_configure(self, state: Any) -> TransitionCallbackReturn:
        try:
            self._work, self._failure = self.build(settings_of(self, self._kind)), None
        except NavLanguageError as error:
            self._failure = error
            if not self.get_parameter('autostart').value:
                self.get_logger().error(str(error))
            self.on_cleanup(state)
        return _FAILED if self._failure else _DONE

    def on_activate(self, state: Any) -> TransitionCallbackReturn:
        self._is_active = True
        if self._work:
            self._work.activate()
        return _DONE

    def on_deactivate(self, state: Any) -> TransitionCallbackReturn:
        self.wind_down()
        return _DONE

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        self.wind_down()
        if self._work:
            self._work.close()
        self._work = None
        for entity, destroy in self._entities().items():
            if entity not in self._permanent:
                destroy(entity)
        return _DONE

    def on_shutdown(self, state: Any) -> TransitionCallbackReturn:
        return self.on_cleanup(state)

    def _entities(self) -> dict[Any, Any]:
        groups = (
            (self.timers, self.destroy_timer),
            (self.subscriptions, self.destroy_subscription),
            (self.publishers, self.destroy_publisher),
            (self.clients, self.destroy_client),
        )
        return {entity: destroy for entities, destroy in groups for entity in entities}

    def _check(self, changes: list[Parameter]) -> SetParametersResult:
        ours = {each.name: each.value for each in changes if each.name in names_of(self._kind)}
        if ours and self._work:
            reason = 'parameters are read on configuring; deactivate and clean up the node first'
            return SetParametersResult(successful=False, reason=reason)
        try:
            settings_of(self, self._kind, ours)
        except NavLanguageError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _diagnose(self) -> None:
        if self._work and self._is_active:
            health = self._work.health()
            level = DiagnosticStatus.ERROR if health.problems else DiagnosticStatus.OK
        else:
            problems = [str(self._failure)] if self._failure else []
            health = Health('inactive' if self._work else 'unconfigured', problems)
            level = DiagnosticStatus.ERROR if problems else DiagnosticStatus.WARN
        status = DiagnosticStatus(
            level=level,
            name=f'{self.get_namespace().rstrip("/")}/{self.get_name()}'.lstrip('/'),
            message='; '.join(health.problems) or health.doing,
            hardware_id=self.get_namespace(),
            values=[KeyValue(key='state', value=health.doing)],
        )
        header = Header(stamp=self.get_clock().now().to_msg())
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))
