"""What a roll can decide. The odds count these, and a roll has one."""

from enum import StrEnum


class Outcome(StrEnum):
    """What a roll decided. Each value is the word for it."""

    HIT = "hit"
    MISS = "miss"
    CRIT = "crit"
    PASSED = "Passed"  # against a DC
    FAILED = "Failed"
    SUCCESS = "Success"  # in a game that rolls under
    FAILURE = "Failure"
    CANNOT_PASS = "Fails"  # a condition lets nobody pass
