"""A site on the loopback address, and headless Chromium driven through a pipe."""

import base64
import fcntl
import functools
import http.server
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path

PATIENCE_SECONDS = 120


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path.split("?")[0])
        if self.path in self.server.withheld:
            self.send_error(404)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


class Site(http.server.ThreadingHTTPServer):
    """A plain static host, which sends none of the headers that threads need."""

    def __init__(self, folder, withheld=()):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.asked, self.withheld = [], withheld
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A page that reloads drops its connections."""


class Browser:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.downloads = Path(self.folder.name, "downloads")
        commands, ours = os.pipe()
        answers, theirs = os.pipe()

        def place_pipes():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, theirs)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        flags = """headless disable-gpu disable-quic no-first-run disable-background-networking
            disable-component-update disable-sync remote-debugging-pipe""".split()
        flags += [f"user-data-dir={self.folder.name}/profile"] + ["no-sandbox"] * (not os.geteuid())
        self.process = subprocess.Popen(
            [shutil.which("chromium") or "chromium", *(f"--{flag}" for flag in flags)],
            preexec_fn=place_pipes,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(theirs)
        self.commands, self.answers = ours, answers
        self.unread, self.count, self.session, self.events = b"", 0, None, []
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.session = attached["sessionId"]
        for domain in "Page", "Runtime", "Log":
            self.call(f"{domain}.enable")
        self.call("Page.setInterceptFileChooserDialog", enabled=True)

    def close(self):
        os.close(self.commands)
        self.process.wait()
        os.close(self.answers)
        self.folder.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            piece = os.read(self.answers, 1 << 20)
            if not piece:
                raise RuntimeError("Chromium has ended")
            self.unread += piece
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **parameters):
        self.count += 1
        message = {"id": self.count, "method": method, "params": parameters}
        message |= {"sessionId": self.session} if self.session else {}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            self.events.append(answer)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"].get("description"))
        return answer["result"].get("value")

    def wait_for(self, condition):
        """Takes JavaScript or a function, and returns its first true value."""
        deadline, problem = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            try:
                if value := condition() if callable(condition) else self.evaluate(condition):
                    return value
            except RuntimeError as error:
                problem = error  # The page may be loading, or reloading to isolate itself.
            time.sleep(0.05)
        text = self.evaluate("location.hash + document.body.innerText")
        raise AssertionError(f"waited in vain for {condition} ({problem}) on: {text}")

    def resize(self, width, height, density=1, touch=False):
        size = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": touch}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=2)

    def open(self, url):
        self.call("Page.navigate", url="about:blank")
        self.call("Page.navigate", url=url)

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def drag(self, start, end):
        self.mouse("Moved", *start)
        self.mouse("Pressed", *start, button="left", buttons=1, clickCount=1)
        if end != start:
            self.mouse("Moved", *end, button="left", buttons=1)
        self.mouse("Released", *end, button="left", clickCount=1)

    def click(self, x, y):
        self.drag((x, y), (x, y))

    def press(self, key, code=None):
        code = code or f"Key{key.upper()}"
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, code=code)

    def touch(self, *moments):
        """Each moment is a list of the places of the fingers."""
        for index, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def take_events(self, method):
        self.evaluate("0")
        found = [event["params"] for event in self.events if event.get("method") == method]
        self.events = [event for event in self.events if event.get("method") != method]
        return found

    def run(self, command):
        """Types a command into the page, and returns what it prints."""
        self.evaluate(
            f"""document.getElementById('command').value = {json.dumps(command)};
                document.getElementById('form').requestSubmit()"""
        )
        return self.output()

    def output(self):
        self.wait_for("!output.hidden && document.getElementById('close').textContent == 'Close'")
        return self.evaluate("text.textContent")
