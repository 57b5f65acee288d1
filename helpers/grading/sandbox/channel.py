"""Messages between the grader and a student's process: lines of JSON. The grader runs none of it."""

import json
import os
from dataclasses import dataclass
from typing import IO, Any

LONGEST = 2**27


@dataclass(frozen=True)
class Channel:
    reader: IO[bytes]
    writer: IO[bytes]

    @classmethod
    def on_standard_streams(cls) -> Channel:
        """Of this process, which are then given to nothing, so that no stray print gets in."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        for standard in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
        return channel

    def send(self, **message: Any) -> None:
        self.writer.write(json.dumps(message).encode() + b"\n")
        self.writer.flush()

    def receive(self) -> dict[str, Any]:
        line = self.reader.readline(LONGEST)
        if not line.endswith(b"\n"):
            raise EOFError
        return dict(json.loads(line))
