"""Headless Chromium, driven with real keys and clicks through its DevTools pipe."""
import json
import os
import select
import subprocess

from harness import wait_for

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self, profile):
        commands, self.orders = os.pipe()
        self.replies, answers = os.pipe()
        words = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1400,900",
                 f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *words], stdin=commands,
                                        stdout=answers, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)
        self.received, self.count, self.session, self.errors = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.close(self.orders)  # which ends it
        os.close(self.replies)
        try:
            self.process.wait(20)
        finally:
            self.process.kill()

    def call(self, method, **params):
        self.count += 1
        os.write(self.orders, json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0")
        while True:
            while b"\0" not in self.received:
                assert select.select([self.replies], [], [], 120)[0], f"no answer to {method}"
                chunk = os.read(self.replies, 1 << 20)
                assert chunk, "Chromium ended"
                self.received += chunk
            text, self.received = self.received.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
            if message.get("id") == self.count:
                return message.get("result") or {}

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply.get("result", {}).get("value")

    def load(self, method, **params):
        self.value("window.stale = true")
        self.call(method, **params)
        wait_for(lambda: self.value("!window.stale && document.readyState === 'complete'"))

    def open(self, url):
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=url)

    def each(self, selector, what="e.textContent"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {what})")

    def one(self, selector, what="e.textContent"):
        return self.each(selector, what)[0]

    def hover(self, selector):
        box = self.one(selector, "(e.scrollIntoView({ block: 'nearest' }), e.getBoundingClientRect().toJSON())")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector):
        place = self.hover(selector)
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, key):
        code = KEY_CODES.get(key) or ord(key.upper())
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, **{"text": key} if len(key) == 1 else {})
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def pick(self, selector, value):
        """A menu's own list is not part of the page, so this sets its value."""
        self.one(selector, f"(e.value = {json.dumps(value)}, ['input', 'change'].map((name) => e.dispatchEvent(new Event(name))))")
