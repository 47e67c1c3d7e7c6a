"""Copies of a game that has been set up in memory. Playing the same opening for each test takes far longer."""

import io
import pickle
import threading
from itertools import count
from types import FunctionType

from forum_bridge.bridge import Rulebooks
from forum_bridge.bridge.calls import Call
from forum_bridge.markup import Dialect
from forum_bridge.store import Store
from forum_bridge.store.database import MEMORY

_SHARED = (Rulebooks, Dialect, Call)  # a call in memory is over as soon as it starts
_LOCKS = {type(make()): make for make in (threading.Lock, threading.RLock)}


def copier(original):
    """A function that makes a copy, with a forum and a database of its own. Only what never changes is shared."""
    unpicklable = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            holds_no_state = isinstance(value, FunctionType) and not value.__closure__
            if holds_no_state or isinstance(value, (Store, count, *_LOCKS, *_SHARED)):
                unpicklable[id(value)] = value
                return id(value)
            return None

    pickled = io.BytesIO()
    Pickler(pickled).dump(original)

    def copy():
        return _Unpickler(pickled.getvalue(), {key: _copy_of(value) for key, value in unpicklable.items()}).load()

    return copy


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled, unpicklable):
        super().__init__(io.BytesIO(pickled))
        self.unpicklable = unpicklable

    def persistent_load(self, key):
        return self.unpicklable[key]


def _copy_of(value):
    if isinstance(value, Store):
        store = Store(MEMORY)
        value.engine.raw_connection().backup(store.engine.raw_connection().driver_connection)
        return store
    if isinstance(value, count):  # which can't be pickled from Python 3.14 on
        return count(int(repr(value).strip("count()")))
    return _LOCKS[type(value)]() if type(value) in _LOCKS else value
