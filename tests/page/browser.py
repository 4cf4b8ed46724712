"""Drives a headless Chromium over its debugging pipe."""

import base64
import json
import os
import subprocess
from pathlib import Path

KEY_CODES = {"Tab": 9, "Enter": 13}
SHIFT = 8


class Browser:
    """One tab. `troubles` collects its exceptions, its errors and what it tries to fetch."""

    def __init__(self, profile):
        orders, self.orders = os.pipe()
        answers, theirs = os.pipe()
        self.answers = os.fdopen(answers, "rb", buffering=0)
        self.process = subprocess.Popen(
            [
                *("sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"),
                *("chromium", "--headless", "--no-sandbox", "--disable-gpu"),
                *("--disable-background-networking", "--disable-dev-shm-usage"),
                *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
                *(f"--user-data-dir={profile}", "about:blank"),
            ],
            stdin=orders,
            stdout=theirs,
        )
        os.close(orders)
        os.close(theirs)
        self.unread, self.count, self.session = b"", 0, {}
        self.troubles, self.has_loaded = [], False
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.ask(f"{domain}.enable")
        self.resize(1280, 720)

    def close(self):
        self.session = {}
        self.ask("Browser.close")
        self.process.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.answers.read(1 << 20)
            if not more:
                raise EOFError("Chromium has ended")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        event, facts = message.get("method"), message.get("params")
        self.has_loaded |= event == "Page.loadEventFired"
        if event in ("Runtime.exceptionThrown", "Log.entryAdded") or (
            event == "Network.requestWillBeSent" and facts["type"] != "Document"
        ):
            self.troubles.append(json.dumps(facts)[:600])
        return message

    def ask(self, method, **parameters):
        self.count += 1
        order = {"id": self.count, "method": method, "params": parameters}
        os.write(self.orders, json.dumps(order | self.session).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            pass
        return message["result"]

    def resize(self, width, height):
        self.ask(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def open(self, path):
        self.has_loaded = False
        self.ask("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.has_loaded:
            self.receive()

    def evaluate(self, code):
        answer = self.ask("Runtime.evaluate", expression=code, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{code}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def each(self, selector, code="e.textContent"):
        """The code's value for each element `e` that matches."""
        elements = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{elements}].map(e => {code})")

    def press(self, *keys):
        for name in keys:
            key = name.removeprefix("Shift+")
            facts = {
                "key": key,
                "modifiers": SHIFT * (key != name),
                "windowsVirtualKeyCode": KEY_CODES.get(key, 0),
            }
            text = "\r" if key == "Enter" else ""
            self.ask("Input.dispatchKeyEvent", type="keyDown", text=text, **facts)
            self.ask("Input.dispatchKeyEvent", type="keyUp", **facts)

    def set_scheme(self, scheme):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.ask("Emulation.setEmulatedMedia", features=[feature])

    def save_screenshot(self, path):
        picture = self.ask("Page.captureScreenshot")["data"]
        Path(path).write_bytes(base64.b64decode(picture))
