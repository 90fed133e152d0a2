"""Named child processes that can be killed and started again, each with a log file."""

import os
import signal
import subprocess
from pathlib import Path

import nav_language

# A child ends with its parent, even if that is killed outright.
_TIED = ('setpriv', '--pdeathsig', 'KILL')


class Processes:
    def __init__(self, folder):
        self._folder = folder
        self._commands = {}
        self._running = {}
        paths = [str(Path(nav_language.__file__).parents[1]), os.environ.get('PYTHONPATH')]
        self._environment = os.environ | {
            'PYTHONPATH': os.pathsep.join(filter(None, paths)),
            'ROS_LOG_DIR': str(folder / 'ros'),
            'OPENBLAS_NUM_THREADS': '1',  # As the launch files set it.
        }

    def start(self, name, command=None):
        """Start a process; without a command, as it was started before."""
        self._commands[name] = command or self._commands[name]
        with self._log(name).open('a') as log:
            self._running[name] = subprocess.Popen(
                [*_TIED, *self._commands[name]],
                cwd=self._folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name, number=signal.SIGKILL):
        process = self._running[name]
        process.send_signal(number)
        process.wait(20)
        del self._running[name]

    def killed(self):
        return [name for name in self._commands if name not in self._running]

    def check(self):
        """Raise if a process has ended that was not killed."""
        for name, process in self._running.items():
            if process.poll() is not None:
                tail = self._log(name).read_text(errors='replace')[-2000:]
                raise RuntimeError(f'{name} ended with {process.returncode}:\n{tail}')

    def cpu_seconds(self):
        def used(process):
            fields = Path(f'/proc/{process.pid}/stat').read_text().rpartition(')')[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf('SC_CLK_TCK')

        return {name: used(process) for name, process in self._running.items()}

    def megabytes(self, name):
        pages = Path(f'/proc/{self._running[name].pid}/statm').read_text().split()[1]
        return int(pages) * os.sysconf('SC_PAGE_SIZE') / 1e6

    def close(self):
        for process in self._running.values():
            process.send_signal(signal.SIGINT)
        for process in self._running.values():
            try:
                process.wait(3)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self._running.clear()

    def _log(self, name):
        return self._folder / f'{name}.log'
