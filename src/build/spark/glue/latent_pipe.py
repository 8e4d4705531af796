"""Exchange length-prefixed frames with a Node child process, over its pipes. frames.ts is the other end."""

import fcntl
import json
import os
import shlex
import socket
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import IO, Any, cast

Frame = tuple[int, bytes]
HEADER = struct.Struct("<iI")
MORE, END, FAILED = -1, -2, -3


class Node:
    def __init__(self, command: list[str], errors: IO[bytes] | None = None) -> None:
        self.errors = errors
        pipe = subprocess.PIPE
        self.process = cast(Any, subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors))
        # Larger pipe buffers are faster, but optional: Linux refuses them beyond a per-user limit, and other systems
        # have no F_SETPIPE_SZ.
        with suppress(OSError, AttributeError):
            for end in (self.process.stdin, self.process.stdout):
                fcntl.fcntl(end, fcntl.F_SETPIPE_SZ, 2**20)

    def send(self, key: int, data: bytes = b"") -> None:
        self.process.stdin.write(HEADER.pack(key, len(data)))
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self) -> Frame:
        header = self.process.stdout.read(HEADER.size)
        if len(header) == HEADER.size:
            key, length = HEADER.unpack(header)
            if len(data := self.process.stdout.read(length)) == length:
                return key, data
        raise EOFError(self.last_words())

    def last_words(self) -> str:
        """Wait for the process to exit, and return the start of its captured stderr, or else its exit status."""
        ending = f"Node has ended with status {self.process.wait()}."
        if not self.errors:
            return ending
        self.errors.seek(0)
        return self.errors.read(1000).decode(errors="replace").strip().removeprefix("error: ") or ending


def failure(encoded: bytes) -> RuntimeError:
    """Wrap a JSON-encoded failure in an exception's message, which is all that Spark passes on to the driver."""
    return RuntimeError(f"latent-failure:{encoded.hex()}")


def start(paths: list[str], build: str) -> Node:
    """Start Latent's executor process, and wait until it is ready.

    The command is $LATENT_COMMAND if that is set, else the driver's `paths` if they exist here, else `latent`.
    """
    usual = paths if all(map(os.path.exists, paths)) else ["latent"]
    command = shlex.split(os.environ.get("LATENT_COMMAND", "")) or usual
    try:
        if missing := [name for name in ("numpy", "pyarrow") if not find_spec(name)]:
            raise OSError(f"Its Python lacks {' and '.join(missing)}.")
        node = Node([*command, "spark-executor", build], tempfile.TemporaryFile())  # noqa: SIM115
        node.receive()
        return node
    except (OSError, EOFError) as error:
        message = f"The executor on {socket.gethostname()} cannot run {shlex.join(command)}: {error}"
        raise failure(json.dumps({"code": "NOT_INSTALLED", "message": message}).encode()) from None


# The idle Node processes. Spark reuses a Python worker between tasks, so each process needs to start only once.
idle: list[Node] = []


def run(paths: list[str], build: str, task: bytes, partition: int, frames: Iterable[Frame]) -> Iterator[Frame]:
    node = idle.pop() if idle else start(paths, build)
    blobs = (blob for _, blob in frames)
    node.send(partition, task)
    while (frame := node.receive())[0] != END:
        if frame[0] == FAILED:
            raise failure(frame[1])
        if frame[0] != MORE:
            yield frame
        elif (blob := next(blobs, None)) is None:
            node.send(END)
        else:
            node.send(0, blob)
    idle.append(node)
