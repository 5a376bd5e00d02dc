"""This is the worker process, which takes each job from standard input and answers on standard output."""

import os
import pickle
import sys
import threading
from queue import SimpleQueue

from pydantic import ValidationError

from bot.logs import trace
from bot.progress import heard_by
from bot.store.errors import Trouble, as_trouble
from bot.worker import send
from bot.worker.memory import limit_memory
from rules.base import Refusal, explain


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """Queue each job that arrives.

    The pipe closes when the bot ends, however it ends, and this process then ends too.
    """
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _outcome(jobs: SimpleQueue[bytes]) -> tuple[str, object]:
    """Wait for a job and run it. Return "done" and its result, "refused" and a refusal, or "failed" and a trace."""
    try:
        with as_trouble():
            return "done", pickle.loads(jobs.get())()
    except MemoryError:
        os._exit(1)
    except ValidationError as error:
        return "refused", Refusal("{explain} Nothing was changed: correct it and try again.", explain=explain(error))
    except Refusal as refusal:
        # Their subclasses take other arguments, so would not unpickle.
        kind = Trouble if isinstance(refusal, Trouble) else Refusal
        return "refused", kind.worded(refusal.cause, refusal.advice, offer=refusal.offer, key=refusal.key)
    except Exception as error:
        return "failed", trace(error)


def main() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    try:
        while True:
            # The last job may have raised the limit.
            limit_memory()
            with heard_by(lambda percent: send(answers, ("reached", percent))):
                send(answers, _outcome(jobs))
    except BrokenPipeError:
        pass
    except Exception as error:
        print(f"A worker could not answer: {trace(error)}", flush=True)
    # An ordinary exit would wait for the thread that holds standard input.
    os._exit(1)


main()
