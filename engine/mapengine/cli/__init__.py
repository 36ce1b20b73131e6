"""The command line."""

import gc
import signal
import sys

lazy from .dispatch import run_command

_INTERRUPTED_STATUS = 130


def main() -> None:
    """Exit with 0 on success, 1 for bad data or a failed check, and 2 for bad usage or a bad mapping."""
    # The process is short-lived, and its records hold no reference cycles.
    gc.disable()
    try:
        signal.signal(signal.SIGINT, _handle_interrupt)
        status = run_command()
        # Frozen objects are not searched for cycles when the interpreter exits.
        gc.freeze()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        status = _INTERRUPTED_STATUS
    sys.exit(status)


def _handle_interrupt(*_: object) -> None:
    """Raise KeyboardInterrupt once. A second Ctrl-C must not cut short the cleanup after the first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt
