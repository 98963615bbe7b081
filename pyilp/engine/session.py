"""The process's one SWI-Prolog engine, which runs on a thread of its own.

Callers on any thread queue their requests and wait, so they need no lock and Ctrl-C reaches them at once.
"""

import itertools
import os
import queue
import re
import signal
import threading
from dataclasses import dataclass, field

from pyilp.engine.foreign import Prolog, SourceFinder
from pyilp.errors import InputError
from pyilp.logic.parsing import parse_canonical
from pyilp.logic.terms import Term, arguments, indicator

_STACK_BYTES = 128 * 2**20  # Windows refuses 256 MiB.
_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 0.5
_STORE_NAME = re.compile(r"\bpyilp_\w+:")


@dataclass
class _Request:
    ticket: int
    goal: str
    find_source: SourceFinder | None
    pending: threading.Lock = field(default_factory=threading.Lock)
    started: bool = False
    abandoned: bool = False
    outcome: tuple[str, str] | BaseException | None = None


class _Session:
    def __init__(self) -> None:
        self._requests: queue.SimpleQueue[_Request] = queue.SimpleQueue()
        self._tickets = itertools.count()
        self._prolog: Prolog | None = None
        self._starting = threading.Lock()
        self._started = False

    def start(self) -> None:
        with self._starting:
            if not self._started:
                # Prolog recurses in C over nested terms, and needs more stack than a thread's default.
                usual = threading.stack_size(_STACK_BYTES)
                try:
                    threading.Thread(target=self._serve, name="pyilp-prolog", daemon=True).start()
                finally:
                    threading.stack_size(usual)
                self._started = True

    def send(self, goal: str) -> None:
        self._requests.put(self._request(goal, None))

    def ask(self, goal: str, find_source: SourceFinder | None) -> tuple[str, str]:
        request = self._request(goal, find_source)
        try:
            self._requests.put(request)
            # A signal that lands on the engine's thread wakes nobody, hence the time-out.
            while not request.pending.acquire(timeout=_POLL_SECONDS):
                pass
        except BaseException:
            self._abandon(request)
            raise
        if isinstance(request.outcome, BaseException):
            raise request.outcome
        assert request.outcome is not None
        return request.outcome

    def _request(self, goal: str, find_source: SourceFinder | None) -> _Request:
        request = _Request(next(self._tickets), goal, find_source)
        request.pending.acquire()
        return request

    def _abandon(self, request: _Request) -> None:
        request.abandoned = True
        # A thread that calls Prolog is left with a freed signal stack, so that the next signal to reach it
        # would corrupt the heap. Hence a thread that takes no signals and is used once.
        messenger = threading.Thread(target=self._interrupt, args=[request], daemon=True)
        messenger.start()
        messenger.join(_PATIENCE_SECONDS)

    def _interrupt(self, request: _Request) -> None:
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        # A catch-all in a library can swallow an interrupt, so it is sent until the request ends.
        while request.started and request.outcome is None:
            if self._prolog is not None:
                self._prolog.interrupt(request.ticket)
            request.pending.acquire(timeout=_POLL_SECONDS)

    def _serve(self) -> None:
        while True:
            request = self._requests.get()
            request.started = True
            try:
                request.outcome = ("interrupted", "") if request.abandoned else self._answer(request)
            except Exception as error:
                request.outcome = error
            request.pending.release()
            del request

    def _answer(self, request: _Request) -> tuple[str, str]:
        if self._prolog is None:
            self._prolog = Prolog()
        return self._prolog.serve(request.ticket, request.goal, request.find_source)


_session = _Session()


def _restart_after_fork() -> None:
    global _session
    _session = _Session()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restart_after_fork)


def warm_up() -> None:
    """Start the engine in the background, so that it loads while Python imports."""
    _session.start()
    _session.send("=(ready)")


def send(goal: str) -> None:
    """Queue a request without waiting for it. Safe to call from a finalizer."""
    _session.send(goal)


def ask(goal: str) -> Term:
    """Call `goal` with one more argument, and return that argument."""
    return ask_bulk(goal)[0]


def ask_bulk(goal: str, find_source: SourceFinder | None = None) -> tuple[Term, str]:
    """As `ask`, for a goal that also answers with bulk text."""
    _session.start()
    text, bulk = _session.ask(goal, find_source)
    reply = parse_canonical(text)
    if indicator(reply) == ("ok", 1):
        return arguments(reply)[0], bulk
    if indicator(reply) == ("forbidden", 1):
        raise Forbidden(plain_message(arguments(reply)[0]))
    message, file, line = arguments(reply)
    raise Refusal(plain_message(message), str(file), line if isinstance(line, int) else 0)


def plain_message(message: Term) -> str:
    """Prolog's words for an error, without the names of pyilp's own modules."""
    return _STORE_NAME.sub("", str(message)).rstrip(".")


class Refusal(InputError):
    """The engine met bad input. `cause` lets a caller say where, when the engine cannot."""

    def __init__(self, cause: str, file: str = "", line: int = 0):
        super().__init__(f"{cause}.", file, line)
        self.cause, self.file, self.line = cause, file, line

    def __reduce__(self) -> tuple[type, tuple[str, str, int]]:
        return type(self), (self.cause, self.file, self.line)


class Forbidden(Refusal):
    """The sandbox has refused a goal. The work cannot go on without it."""
