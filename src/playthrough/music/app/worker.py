"""A worker's process. Each line of its input is a request, which it answers with lines of JSON and a zero byte."""

import json
import os
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import Any

from playthrough.errors import PlaythroughError, describe, describe_unexpected
from playthrough.music.app.jobs import JOBS, Tell, make_task, warm_up


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()

    def tell(message: object) -> None:
        answers.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        answers.flush()

    if requests.empty():
        warm_up()
    while True:
        _answer(json.loads(requests.get()), tell)
        answers.write(b"\0")
        answers.flush()


def _listen(requests: "SimpleQueue[bytes]") -> None:
    """The input ends when the server does, however that came about. Then so does all the work."""
    for line in sys.stdin.buffer:
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _answer(request: dict[str, Any], tell: Tell) -> None:
    try:
        tell({"result": JOBS[request["job"]](make_task(request, tell))})
    except PlaythroughError as error:
        tell({"error": ": ".join(filter(None, (error.place, error.cause)))})
    except OSError as error:
        tell({"error": error.strerror or describe(error)})
    except MemoryError:
        tell({"error": "there is not enough memory for this file"})
    except Exception as error:
        tell({"error": describe_unexpected(error)})


if __name__ == "__main__":
    main()
