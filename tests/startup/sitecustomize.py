"""Runs first in pytest, and in each Python that the tests start, to shorten it."""

import atexit
import gc
import sys

# jsonschema spends nearly two seconds building this parser, and can do without it.
sys.modules["rfc3987_syntax"] = None
# Imports make many objects and little garbage.
gc.set_threshold(50_000)
# Nor need they be searched for garbage on the way out.
atexit.register(gc.freeze)
