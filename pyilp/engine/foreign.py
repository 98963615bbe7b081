"""Calls into SWI-Prolog through pyswip's C bindings. Only text crosses, which is fast and loses nothing."""

import atexit
import ctypes
import locale
import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from pyilp.errors import PyilpError
from pyilp.logic.writing import quote_atom

SourceFinder = Callable[[str, str], tuple[str, str]]
"""Given a file's name and the file that asks for it, returns a term for the loader, and the file's text."""

_UTF8 = 0x00100000
_ATOM_OR_STRING = 0x1 | 0x2

_HOW_TO_INSTALL = (
    "pyilp needs SWI-Prolog 9 or later, and cannot find it. Install it with `sudo apt install swi-prolog-nox`, "
    "`brew install swi-prolog` or `conda install -c conda-forge swi-prolog`, and have `swipl` on the PATH."
)


def _check_working_folder() -> None:
    """SWI-Prolog would end the process, or be left half started."""
    encoding = "utf-8" if locale.setlocale(locale.LC_CTYPE) == "C" else locale.getencoding()
    try:
        bytes(Path.cwd()).decode(encoding)
    except FileNotFoundError:
        raise PyilpError("the working folder has been deleted. Change to another one.") from None
    except UnicodeDecodeError:
        raise PyilpError(
            f"SWI-Prolog cannot start in a folder whose name is not {encoding} text. Change to another one."
        ) from None


@contextmanager
def _readable_paths() -> Iterator[None]:
    """Under the C locale, SWI-Prolog cannot start in, or load itself from, a folder whose name is not ASCII."""
    if locale.setlocale(locale.LC_CTYPE) != "C" or f"{Path.cwd()}{__file__}".isascii():
        yield
        return
    usual = os.environ.get("LC_ALL")
    os.environ["LC_ALL"] = "C.UTF-8"
    try:
        yield
    finally:
        os.environ.pop("LC_ALL")
        os.environ.update({} if usual is None else {"LC_ALL": usual})


def _import_bindings() -> Any:
    home = os.environ.get("SWI_HOME_DIR")
    if home and not any(Path(home).glob("boot*.prc")):
        # SWI-Prolog would abort the whole process.
        raise PyilpError(
            f"SWI_HOME_DIR is {home}, which holds no SWI-Prolog. Unset the variable, or correct it."
        )
    _check_working_folder()
    hooks = sys.exit, sys.excepthook
    # pyswip encodes the arguments, which fails on a path that is not in the locale's encoding.
    arguments, sys.argv = sys.argv, []
    try:
        with _readable_paths():
            from pyswip import core
    except Exception as error:
        raise PyilpError(_HOW_TO_INSTALL) from error
    finally:
        sys.argv = arguments
    # pyswip's own exit hook can crash a process that is ending anyway.
    atexit.unregister(core.cleanupProlog)
    sys.exit, sys.excepthook = hooks
    return core


def return_free_memory() -> None:
    """glibc keeps what a thread has freed for that thread alone, so the engine's could not use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Prolog:
    """The engine, bound to the thread that makes this object."""

    def __init__(self) -> None:
        self._core = core = _import_bindings()
        self._find_source: SourceFinder | None = None
        self._get_text = self._function(
            "PL_get_nchars", core.term_t, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint
        )
        self._unify_text = self._function(
            "PL_unify_chars", core.term_t, ctypes.c_int, ctypes.c_size_t, ctypes.c_char_p
        )
        self._mark_buffers = self._function("PL_mark_string_buffers", ctypes.c_void_p)
        self._release_buffers = self._function("PL_release_string_buffers_from_mark", ctypes.c_size_t)
        if core.PL_thread_self() < 0:
            core.PL_thread_attach_engine(None)
        self._thread = core.PL_thread_self()
        self._callback = ctypes.CFUNCTYPE(ctypes.c_size_t, *[core.term_t] * 4)(self._source)
        register = self._function(
            "PL_register_foreign_in_module",
            *(ctypes.c_char_p, ctypes.c_char_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_int),
        )
        register(b"pyilp_python", b"source_text", 4, self._callback, 0)
        server = quote_atom(
            os.fsencode(str(resources.files("pyilp.prolog") / "server.pl")).decode(errors="replace")
        )
        if not self._run(f"use_module({server}, []), pyilp_server:start"):
            raise PyilpError(f"SWI-Prolog could not load pyilp's own Prolog files. {_HOW_TO_INSTALL}")
        self._serve = core.PL_predicate("serve", 4, "pyilp_server")

    def serve(self, ticket: int, goal: str, find_source: SourceFinder | None) -> tuple[str, str]:
        core = self._core
        frame = core.PL_open_foreign_frame()
        # Converted text stays on a stack of buffers, which only the return of a foreign predicate would pop.
        mark = ctypes.c_size_t()
        self._mark_buffers(ctypes.byref(mark))
        self._find_source = find_source
        try:
            first = core.PL_new_term_refs(4)
            self._put(first, str(ticket), core.PL_ATOM)
            self._put(first + 1, goal, core.PL_STRING)
            if not core.PL_call_predicate(
                None, core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION, self._serve, first
            ):
                raise PyilpError("SWI-Prolog gave no answer. It may have run out of memory.")
            return self._get(first + 2), self._get(first + 3)
        finally:
            self._find_source = None
            self._release_buffers(mark)
            core.PL_discard_foreign_frame(frame)

    def interrupt(self, ticket: int) -> None:
        """Abort a request. Unlike the other methods, this is called from another thread."""
        self._core.PL_thread_attach_engine(None)
        try:
            self._run(f"pyilp_server:interrupt({self._thread}, '{ticket}')")
        finally:
            self._function("PL_thread_destroy_engine")()

    def _function(self, name: str, *argument_types: Any) -> Any:
        # pyswip has no binding for these, or one that is not safe for UTF-8.
        return ctypes.CFUNCTYPE(ctypes.c_bool, *argument_types)((name, self._core._lib))

    def _run(self, goal: str) -> bool:
        core = self._core
        frame = core.PL_open_foreign_frame()
        try:
            term, text = (first := core.PL_new_term_refs(2)), first + 1
            self._put(text, goal, core.PL_ATOM)
            flags = core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION
            return all(
                core.PL_call_predicate(None, flags, core.PL_predicate(name, arity, "user"), term)
                for name, arity in (("term_to_atom", 2), ("call", 1))
            )
        finally:
            core.PL_discard_foreign_frame(frame)

    def _put(self, term: int, text: str, kind: int) -> bool:
        data = text.encode("utf-8", "replace")
        return bool(self._unify_text(term, kind | _UTF8, len(data), data))

    def _get(self, term: int) -> str:
        length, address = ctypes.c_size_t(), ctypes.c_void_p()
        self._get_text(term, ctypes.byref(length), ctypes.byref(address), _ATOM_OR_STRING | _UTF8)
        return ctypes.string_at(address, length.value).decode("utf-8", "replace")

    def _source(self, name: int, parent: int, found: int, text: int) -> bool:
        if self._find_source is None:
            reply, content = "refused('a file can only be loaded while the data is read', '', 0)", ""
        else:
            reply, content = self._find_source(self._get(name), self._get(parent))
        return self._put(found, reply, self._core.PL_STRING) and self._put(
            text, content, self._core.PL_STRING
        )
