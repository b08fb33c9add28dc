"""A small client of `occupancy-guard lsp`, for its tests and its benchmark."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]

PATIENCE_SECONDS = 180


class Client:
    def __init__(self, command: list[str], root: Path, options: Message | None = None) -> None:
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        # Every message that has been taken from the server, in order.
        self.received: list[Message] = []
        self._incoming: queue.Queue[Message | None] = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, daemon=True).start()
        self.initialized = self.request(
            "initialize",
            rootUri=root.as_uri(),
            capabilities={"workspace": {"inlayHint": {"refreshSupport": True}}},
            initializationOptions=options,
        )
        self.notify("initialized")

    def _read(self) -> None:
        assert self.server.stdout
        try:
            while header := self.server.stdout.readline():
                self.server.stdout.readline()
                self._incoming.put(json.loads(self.server.stdout.read(int(header.split()[1]))))
        finally:
            self._incoming.put(None)

    def _send(self, **message: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        while message := self._incoming.get(timeout=PATIENCE_SECONDS):
            self.received.append(message)
            if "method" in message and "id" in message:
                self._send(id=message["id"], result=None)
            if is_wanted(message):
                return message
        raise EOFError("the server has ended")

    def notify(self, method: str, **params: Any) -> None:
        self._send(method=method, params=params)

    def ask(self, method: str, **params: Any) -> int:
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        return self._last_id

    def request(self, method: str, **params: Any) -> Message:
        asked = self.ask(method, **params)
        return self.wait_for(lambda m: m.get("id") == asked and "method" not in m)

    def open(self, path: Path) -> None:
        # As editors do, drop a byte order mark and keep the line ends.
        self.texts[path] = path.read_bytes().decode("utf-8-sig")
        self.versions[path] = 1
        item = {"uri": path.as_uri(), "languageId": "cuda", "version": 1, "text": self.texts[path]}
        self.notify("textDocument/didOpen", textDocument=item)

    def change(self, path: Path, text: str) -> None:
        self.texts[path] = text
        self.versions[path] += 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": path.as_uri(), "version": self.versions[path]},
            contentChanges=[{"text": text}],
        )

    def next_diagnostics(self, path: Path) -> list[Message]:
        """Waits until diagnostics are published for the present text."""
        message = self.wait_for(
            lambda m: (
                m.get("method") == "textDocument/publishDiagnostics"
                and m["params"]["uri"] == path.as_uri()
                and m["params"].get("version") == self.versions.get(path)
            )
        )
        return list(message["params"]["diagnostics"])

    def parsers(self) -> list[int]:
        """The process ids of the server's parsers."""
        lists = Path(f"/proc/{self.server.pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return [c for c in children if b"--serve" in Path(f"/proc/{c}/cmdline").read_bytes()]

    def stop(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        return self.server.wait(PATIENCE_SECONDS)
