"""Where the process starts."""

import gc
import sys


def collect_rarely() -> None:
    """Starting makes many objects and frees few. Looking for cycles among them would be a third of an export's time."""
    gc.set_threshold(1_000_000, 100)


def run() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()  # a bundle starts its second process as itself
    collect_rarely()
    from nimblebuilder.cli import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
