"""The site in headless Chromium, beside the native program: test_site.py SITE PROGRAM [TEST...]

With TILEWRIGHT_TEST_WHOLE_SITE=1 it takes every scene on every module, and every lesson.
"""

import gzip
import html
import os
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path
from urllib.parse import unquote_plus

from browser import Browser, Site

ROOT = Path(__file__).resolve().parents[2]
FOLDER, PROGRAM = (Path(word).resolve() for word in sys.argv[1:3])
WHOLE = os.environ.get("TILEWRIGHT_TEST_WHOLE_SITE")
LOOKS = (
    "--gpu mali-g71 --msaa 4",
    "--gpu gtx1080 --shading deferred --lights 12",
    "--gpu vega64 --set fp16=on --time 1.75",
    "--gpu rx9070xt --shadows rays --ao 2",
    "--backend immediate --shader xray --stereo",
    "--backend bifrost --shader builtin:loop.spv --anisotropy 8",
)
SMALL = "view builtin:layers --shader unlit"
WIDTH, HEIGHT, PANEL, BAR = 900, 600, 320, 44


def native(command, folder=None):
    words = [PROGRAM, *shlex.split(command.removeprefix("tilewright "))]
    return subprocess.check_output(words, cwd=folder, stderr=subprocess.STDOUT, text=True)


def names(what):
    return [line.split()[0] for line in native(what).splitlines()]


def setUpModule():
    global browser, isolated, plain
    browser = Browser()
    unittest.addModuleCleanup(browser.close)
    # Without its service worker the page cannot isolate itself.
    isolated, plain = Site(FOLDER), Site(FOLDER, withheld=["/isolate.js"])


class Case(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        browser.resize(WIDTH, HEIGHT)

    def tearDown(self):
        self.assertEqual(browser.take_events("Runtime.exceptionThrown"), [])

    def start(self, site, query=""):
        browser.open(f"{site.url}{query}#list+isas")
        self.assertRegex(browser.output(), "^wasm ")
        self.assertEqual(browser.evaluate("crossOriginIsolated"), site is isolated)

    def shown(self, *parts):
        """Waits until the address names a view with these parts, and returns its command."""

        def found():
            command = unquote_plus(browser.evaluate("location.hash")[1:])
            return all(part in command for part in parts) and command

        return browser.wait_for(found)

    def view(self, site, command, *parts):
        browser.open(f"{site.url}#{command.replace(' ', '+')}")
        return self.shown(*parts or ["--eye"])

    def changed(self, before):
        return browser.wait_for(lambda: (now := self.shown()) != before and now)

    def canvas(self):
        return browser.evaluate("canvas.getBoundingClientRect().toJSON()")

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            browser.call("Input.dispatchDragEvent", type=kind, x=200, y=200, data=data)

    def download(self, action):
        for earlier in browser.downloads.glob("*"):
            earlier.unlink()
        action()
        return browser.wait_for(lambda: next(browser.downloads.glob("tilewright*[vg]"), None))

    def assert_saved_picture_is_native(self, command, folder=None):
        saved, box = self.download(lambda: browser.press("p")), self.canvas()
        size = f"{int(box['width']) - PANEL}x{int(box['height']) - BAR}"
        expected = saved.with_name("expected.png")
        native(f"render{command.removeprefix('view')} --size {size} -o {expected}", folder)
        native(f"diff {expected} {saved}")


class SameBits(Case):
    def check_scenes(self, site, query, module, turn):
        site.asked.clear()
        self.start(site, query)
        self.assertEqual([p for p in site.asked if p.endswith(".wasm")][-1], f"/{module}.wasm")
        scenes = [f"builtin:{name.removeprefix('builtin:')}" for name in names("list scenes")]
        commands = [
            f"render {scene} --size 96x64 {look}"
            for i, scene in enumerate(scenes)
            for k, look in enumerate(LOOKS)
            if WHOLE or (k == i % len(LOOKS) and (i + i // len(LOOKS)) % 2 == turn)
        ]
        for command in [*commands, "render builtin:city-split.capture --gpu mali-g71"]:
            with self.subTest(command):
                command += " --stats -"
                self.assertEqual(browser.run(command), native(command))

    def test_the_fused_module_with_threads(self):
        self.check_scenes(isolated, "", "fused", 0)

    def test_the_exact_module_on_one_thread(self):
        self.check_scenes(plain, "?module=exact", "exact", 1)

    def test_lessons_print_the_same_figures(self):
        self.start(isolated)
        lessons = names("lesson") if WHOLE else ["divergence", "compression", "latency"]
        for name in lessons:
            with self.subTest(name):
                command = f"lesson {name} --answers"
                self.assertEqual(browser.run(command), native(command))

    def test_each_library_decodes_the_same(self):
        seeds = ROOT / "tests/fuzz/seeds"
        files = """gltf/square.gltf gltf/materials.glb meshopt/triangles.glb texture/lossy.webp
            texture/baseline.jpg texture/astc.ktx2""".split()
        self.view(plain, SMALL)
        self.drop(*(seeds / path for path in files))
        self.shown("square.gltf")
        for path in map(Path, files):
            command = f"render {path.name} --size 96x64 --stats -"
            self.assertEqual(browser.run(command), native(command, seeds / path.parent))

    def test_bad_commands_say_what_is_wrong(self):
        self.start(plain)
        for command, message in {
            "render 'open": "a quote is not closed",
            "render '<b>.glb' --stats -": "<b>.glb",
            "golden suite.ini": "does not run in a browser",
            "render builtin:layers --size 8192x8192 --msaa 8 --gpu gtx1080 --stats -": "memory",
        }.items():
            self.assertIn(message, browser.run(command))


class Viewer(Case):
    def use_the_mouse(self, site):
        first = self.view(site, SMALL)
        browser.drag((200, 200), (260, 230))
        turned = self.changed(first)
        browser.mouse("Wheel", 200, 200, deltaX=0, deltaY=-200)
        zoomed = self.changed(turned)
        self.assert_saved_picture_is_native(zoomed)
        browser.click(250, self.canvas()["top"] + 120)
        self.shown("--pixel 250,120")
        browser.press("m")
        browser.press("u")
        link = self.shown("--overlay", "--gpu")
        table = self.download(lambda: browser.press("t")).read_text()
        self.assertIn("frame,backend,column,row", table)

        # The page reports the view anew after it has loaded the link.
        browser.open(site.url + browser.evaluate("location.hash"))
        browser.wait_for("document.title.startsWith('layers')")
        self.assertEqual(browser.evaluate("command.value"), f"tilewright {link}")
        browser.press("v")
        self.shown("--compare")
        browser.click(100, HEIGHT - BAR / 2)
        self.shown("--replay")

    def test_the_mouse_with_threads(self):
        self.use_the_mouse(isolated)

    def test_the_mouse_on_one_thread(self):
        self.use_the_mouse(plain)

    def test_a_view_that_plays_has_a_link(self):
        self.view(isolated, "view builtin:game --frames 24 --fps 12", "--time")

    def test_files_are_dropped_and_chosen(self):
        seeds = ROOT / "tests/fuzz/seeds"
        model = sorted(seeds.glob("gltf/*.glb"))[0]
        self.view(isolated, SMALL)
        self.drop(model)
        self.assert_saved_picture_is_native(self.shown(model.name), model.parent)

        browser.click(WIDTH - 108, self.canvas()["top"] + 25)
        node = browser.wait_for(lambda: browser.take_events("Page.fileChooserOpened"))[0]
        node = node["backendNodeId"]
        capture = ROOT / "lessons/files/city-split.capture"
        browser.call("DOM.setFileInputFiles", files=[str(capture)], backendNodeId=node)
        self.shown(capture.name)

        browser.open(isolated.url + browser.evaluate("location.hash"))
        browser.wait_for(f"document.body.innerText.includes('error: {capture.name}')")

    def test_fingers_and_a_turned_phone(self):
        browser.resize(390, 760, 2, touch=True)
        first = self.view(isolated, SMALL)
        browser.touch([(100, 150)], [(140, 160)], [(180, 170)])
        turned = self.changed(first)
        browser.touch([(150, 150), (200, 150)], [(130, 150), (220, 150)], [(100, 150), (250, 150)])
        self.changed(turned)
        browser.touch([(50, self.canvas()["top"] + 40)])
        self.shown("--pixel 100,80")
        browser.resize(760, 390, 2, touch=True)
        browser.wait_for("canvas.width == 1520")

    def test_the_first_picture_is_under_3_mb(self):
        for query in "", "?module=exact":
            plain.asked.clear()
            browser.call("Network.clearBrowserCache")
            browser.open(f"{plain.url}{query}#{SMALL.replace(' ', '+')}")
            self.shown("--eye")
            files = [FOLDER / (path[1:] or "index.html") for path in set(plain.asked)]
            size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files)
            print(f"{size} bytes for the first picture{query}", file=sys.stderr)
            self.assertGreater(size, 1e6)
            self.assertLess(size, 3e6)


class Course(Case):
    def links(self, lesson, label):
        page = next(FOLDER.glob(f"course/*-{lesson}.html")).read_text()
        found = re.findall(f'<a class=live href="([^"]*)">{label}', page)
        return [f"{isolated.url}course/{html.unescape(link)}" for link in found]

    def test_figures_open_live(self):
        for lesson in names("lesson") if WHOLE else ["overdraw"]:
            for link in self.links(lesson, "Open it live")[: None if WHOLE else 1]:
                with self.subTest(link):
                    browser.open(link)
                    if "#view" in link:
                        browser.wait_for("document.title.endsWith(' - Tilewright')")
                    else:
                        browser.output()
                        browser.wait_for("results.querySelector('img').naturalWidth")

    def test_an_exercise_gives_the_native_answer(self):
        link = [link for link in self.links("overdraw", "Run") if "--figures" in link][-1]
        browser.open(link)
        self.assertEqual(browser.output(), native(unquote_plus(link.split("#")[1])))

    def test_a_lesson_turns_its_pages(self):
        browser.open(self.links("divergence", "Step through")[0])
        self.shown("--page 1")
        browser.press("PageDown", "PageDown")
        self.shown("--page 2")


unittest.main(argv=sys.argv[:1] + sys.argv[3:], verbosity=2)
