"""What the tests of `tilewright run` share: running it, and printing TAP.

Each script takes the program and the driver's manifest, and then the names of checks to run alone.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

PROGRAM, MANIFEST = (Path(name).resolve() for name in sys.argv[1:3])
SECONDS_TO_WAIT = 120


class Skip(Exception):
    pass


def need(*names):
    """Programs, or files by their whole path. CI sets the variable, as it installs them all."""
    for name in names:
        if not shutil.which(name) and not Path("/", name).is_file():
            assert not os.environ.get("TILEWRIGHT_TEST_ALL_CLIENTS"), f"{name} is not installed"
            raise Skip(f"{name} is not installed")


@contextmanager
def started(*command, variables=None, **options):
    """A process that ends with the block, and takes its children with it."""
    with subprocess.Popen(
        [str(word) for word in command],
        env={**os.environ, **(variables or {})},
        start_new_session=True,
        **{"stdin": subprocess.DEVNULL, "text": True, **options},
    ) as process:
        try:
            yield process
        finally:
            for stop in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, stop)
                    process.wait(5)


def run(*command, status=0, given="", **options):
    """Checks the exit status, unless that is None."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with started(*command, **streams, **options) as process:
        output, messages = process.communicate(given, SECONDS_TO_WAIT)
    result = subprocess.CompletedProcess(command, process.returncode, output, messages)
    assert status in (None, result.returncode), result
    return result


def listed(what):
    return [line.split()[0] for line in run(PROGRAM, "list", what).stdout.splitlines()]


def same_picture(first, second):
    return run(PROGRAM, "diff", first, second, status=None).returncode == 0


def wait_until(condition, what):
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def isolate(home):
    """Keeps the user's desktop, caches and choices of driver out of the tests."""
    ours = ("TILEWRIGHT_TEST_",)
    foreign = ("TILEWRIGHT_", "VK_", "MESA_", "QT_", "QSG_", "XDG_", "WAYLAND_", "DBUS_", "DISPLAY")
    for name in list(os.environ):
        if name.startswith(foreign) and not name.startswith(ours):
            del os.environ[name]
    os.environ.update(HOME=home, XDG_RUNTIME_DIR=home, LC_ALL="C.UTF-8")


def main(checks):
    """Each check runs in an empty folder."""
    checks = [check for check in checks if check.__name__ in sys.argv[3:] or not sys.argv[3:]]
    print(f"1..{len(checks)}")
    for number, check in enumerate(checks, 1):
        with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
            isolate(home)
            os.chdir(folder)
            try:
                check()
                print(f"ok {number} {check.__name__}", flush=True)
            except Skip as reason:
                print(f"ok {number} {check.__name__} # SKIP {reason}", flush=True)
            except (AssertionError, OSError, subprocess.SubprocessError):
                traceback.print_exc()
                print(f"not ok {number} {check.__name__}", flush=True)
