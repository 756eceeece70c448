"""Headless Chromium, driven over its DevTools pipe with the standard library alone."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path

PROGRAM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), ""
)
_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--hide-scrollbars"),
    *("--disable-dev-shm-usage", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--remote-debugging-pipe",
)
_KEYS = {"Enter": 13, "Escape": 27, "Tab": 9, "ArrowLeft": 37, "ArrowRight": 39}
_KEYS |= {"Home": 36, "End": 35}


class Browser:
    def __init__(self, folder):
        flags = [*_FLAGS, f"--user-data-dir={folder}/profile"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # It reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", PROGRAM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={"PATH": os.environ["PATH"], "HOME": str(folder)},
        )
        self._buffer, self._number, self._session, self.events = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        with self._process:
            self._process.stdin.close()  # which ends it
            try:
                self._process.wait(20)
            finally:
                self._process.kill()

    def _receive(self):
        while b"\0" not in self._buffer:
            assert select.select([self._process.stdout], [], [], 120)[0], "Chromium hangs"
            chunk = self._process.stdout.read(1 << 20)
            assert chunk, "Chromium has exited"
            self._buffer += chunk
        message, _, self._buffer = self._buffer.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self._number += 1
        request = {"id": self._number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1280, height=900, scheme="light", scale=1, fragment=""):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self._load("Page.navigate", url="about:blank")  # or a new fragment would load nothing
        return self._load("Page.navigate", url=Path(path).as_uri() + fragment)

    def reload(self):
        return self._load("Page.reload")

    def _load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self._receive()
        return self

    def go(self, steps):
        """Go back or forward within the page."""
        self.js(
            f"""new Promise(done => {{
            addEventListener("popstate", () => requestAnimationFrame(() => setTimeout(done)));
            history.go({steps}) }})"""
        )

    def js(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer["result"].get("description")
        return answer["result"].get("value")

    def texts(self, selector):
        return self.js(f"[...document.querySelectorAll({selector!r})].map(n => n.textContent)")

    def in_view(self, selector):
        """Whether the element's first line is on the screen, with nothing over it."""
        return self.js(
            f"""{{ const node = document.querySelector({selector!r});
            const box = node.getBoundingClientRect();
            node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 8)) }}"""
        )

    def click(self, selector):
        x, y = self.js(
            f"""{{ const node = document.querySelector({selector!r});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2] }}"""
        )
        for step in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=step, x=x, y=y, button="left", clickCount=1)
        self.js("new Promise(done => setTimeout(done))")  # a link is followed in a later task

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in _KEYS else key
            details = {"key": key, "windowsVirtualKeyCode": _KEYS.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **details)
            self.call("Input.dispatchKeyEvent", type="keyUp", **details)

    def problems(self):
        """Uncaught errors, and whatever the page's policy refused."""
        self.js("0")
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
