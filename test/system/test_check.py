"""`nav-language check` beside real Nav2."""

import subprocess
import sys


def check(stack, tmp_path):
    options = [
        '--namespace',
        stack.layout.namespace,
        '--picture',
        tmp_path / 'a.png',
        '--wait',
        '20',
    ]
    command = [sys.executable, '-m', 'nav_language', 'check', *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)


def test_a_sound_stack_passes_and_an_inactive_server_is_named(stack, tmp_path):
    sound = check(stack, tmp_path)
    assert (sound.returncode, sound.stdout.splitlines()[-1:]) == (0, ['Nothing is wrong.']), sound
    stack.nav2.deactivate('behavior_server')
    assert 'inactive, not active: behavior_server' in check(stack, tmp_path).stdout
