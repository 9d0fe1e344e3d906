"""The command lines of the clients that more than one script runs."""

import os
from pathlib import Path

from screens import HEIGHT, WIDTH

HERE = Path(__file__).resolve().parent
WEBGL_PAGE = (HERE / "webgl.html").as_uri()

QML = "/usr/lib/qt6/bin/qml"
QT_SCENE = [QML, HERE / "scene.qml"]
QT_VARIABLES = {
    "QT_QPA_PLATFORM": "xcb",
    "QSG_RHI_BACKEND": "vulkan",
    "QSG_INFO": "1",
    "QT_HASH_SEED": "0",  # it decides where in its texture each glyph lies
}

FILTERS = "gblur_vulkan=sigma=2,chromaber_vulkan=dist_x=4,scale_vulkan=200:150,transpose_vulkan"
# The picture's name follows.
FFMPEG_FILTERS = ["ffmpeg", "-init_hw_device", "vulkan=device:0", "-filter_hw_device", "device"]
FFMPEG_FILTERS += ["-f", "lavfi", "-i", f"testsrc2=size={WIDTH}x{HEIGHT}", "-frames:v", 1]
FFMPEG_FILTERS += ["-vf", f"format=rgba,hwupload,{FILTERS},hwdownload,format=rgba"]


def chromium(profile):
    """It draws through ANGLE, and stays off the network."""
    flags = """--enable-gpu --use-gl=angle --ignore-gpu-blocklist --enable-logging=stderr
        --hide-scrollbars --window-size=512,256 --no-first-run --disable-quic --disable-sync
        --disable-background-networking --disable-component-update""".split()
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={Path(profile).resolve()}"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    return ["chromium", *flags]
