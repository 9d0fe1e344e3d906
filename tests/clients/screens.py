"""Window servers of the tests' own, and the pictures that they show."""

import ctypes
import os
import struct
import subprocess
import zlib
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from harness import need, started, wait_until

# Of every window. gfxrecon-replay would wait forever for its own to be resized to 320x240.
WIDTH, HEIGHT = 320, 256
SCREEN_SIDE = 512


def write_png(path, rows):
    """The rows are of BGRX pixels."""
    filtered = bytearray()
    for row in rows:
        rgb = bytearray(len(row) // 4 * 3)
        for channel in range(3):
            rgb[channel::3] = row[2 - channel :: 4]
        filtered += b"\0" + rgb
    chunks = [
        b"IHDR" + struct.pack(">2I5B", len(rows[0]) // 4, len(rows), 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(filtered),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


class Screen:
    """Xvfb's screen, covered by a window with no background. The server never paints that window,
    so a program's last frame stays on it after the program has ended."""

    def __init__(self, dump):
        self.dump = dump
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(None))
        assert self.display, "cannot connect to Xvfb"
        root = ctypes.c_ulong(self.xlib.XDefaultRootWindow(self.display))
        zero = ctypes.c_ulong(0)
        window = self.xlib.XCreateWindow(
            self.display, root, 0, 0, SCREEN_SIDE, SCREEN_SIDE, 0, 0, 0, None, zero, None
        )
        self.window = ctypes.c_ulong(window)

    def clear(self):
        self.xlib.XUnmapWindow(self.display, self.window)
        self.xlib.XMapWindow(self.display, self.window)
        self.xlib.XSync(self.display, False)

    def save(self, path, corner=0):
        """The window's corner is that far from both the top and the left."""
        self.xlib.XSync(self.display, False)
        pixels = self.dump.read_bytes()[-4 * SCREEN_SIDE**2 :]
        starts = (4 * ((corner + y) * SCREEN_SIDE + corner) for y in range(HEIGHT))
        write_png(path, [pixels[start : start + 4 * WIDTH] for start in starts])


@contextmanager
def x11(*options):
    need("Xvfb")
    folder = Path(os.environ["XDG_RUNTIME_DIR"])
    command = ["Xvfb", "-displayfd", 1, "-screen", 0, f"{SCREEN_SIDE}x{SCREEN_SIDE}x24"]
    command += ["-fbdir", folder, "-nolisten", "tcp", "-nocursor", *options]
    with started(*command, stdout=subprocess.PIPE) as server:
        with patch.dict(os.environ, DISPLAY=":" + server.stdout.readline().strip()):
            screen = Screen(folder / "Xvfb_screen0")
            try:
                screen.clear()
                yield screen
            finally:
                screen.xlib.XCloseDisplay(screen.display)


@contextmanager
def wayland():
    """Weston in Xvfb, with one program's window over its whole output."""
    need("weston")
    command = ["weston", "--no-config", "--backend=x11-backend.so", "--shell=kiosk-shell.so"]
    command += ["--use-pixman", "--no-input", f"--width={WIDTH}", f"--height={HEIGHT}"]
    with x11() as screen, started(*command, "--socket=weston", "--log=weston.log") as server:
        socket = Path(os.environ["XDG_RUNTIME_DIR"], "weston")
        wait_until(lambda: socket.exists() or server.poll() is not None, "Weston")
        assert socket.exists(), Path("weston.log").read_text()
        with patch.dict(os.environ, WAYLAND_DISPLAY=socket.name):
            yield screen
