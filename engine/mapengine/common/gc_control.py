"""Suspends the cyclic garbage collector while many long-lived objects are allocated."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Above this many new objects, they are moved to the oldest generation without a scan.
_PROMOTION_THRESHOLD = 20_000


@contextmanager
def suspend_gc() -> Iterator[None]:
    """Disable the collector inside the block.

    Records contain no reference cycles, and scanning millions of them takes longer than converting them.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            _promote_new_objects()
            gc.enable()


def _promote_new_objects() -> None:
    """Move all objects to the oldest generation if many are new, so that the younger ones do not each scan them."""
    new_object_count = gc.get_count()[0]
    # `unfreeze` would also release the objects that the host application has frozen.
    if new_object_count > _PROMOTION_THRESHOLD and not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
