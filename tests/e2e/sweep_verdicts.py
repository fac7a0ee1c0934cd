"""What a disturbed command may and may not do."""

from contextlib import contextmanager

FAILURE_STATUSES = (2, 3)


class Violation(Exception):
    def __init__(self, kind, evidence):
        super().__init__(f"{kind}: {evidence}")
        self.kind = kind
        self.evidence = evidence


def check_sound(status, text):
    if "Sanitizer" in text or "runtime error:" in text:
        raise Violation("sanitizer report", text)
    if status < 0:
        raise Violation(f"killed by signal {-status}", text)


def names_any(text, causes):
    """libuv has the C library's texts in lower case."""
    return any(cause.lower() in text.lower() for cause in causes)


def judge(ending, clean, causes):
    """Returns "clean" or "failed". A failure must name one of `causes`, unless that is None."""
    if ending.status in FAILURE_STATUSES:
        if causes is not None and not names_any(ending.text, causes):
            raise Violation("cause not named" if causes else "failed", ending.text)
        return "failed"
    if ending.status != clean.status:
        raise Violation(f"wrong answer, exit {ending.status}", ending.text)
    differing = sorted({name for name, _ in ending.files.items() ^ clean.files.items()})
    if differing:
        raise Violation("wrong report", f"{ending.text}\nThese differ: {', '.join(differing)}")
    return "clean"


def check_exits(exits, causes):
    """A daemon may give up only with a failure that names one of `causes`."""
    for role, status, log in exits:
        if status == 0 or not names_any(log, causes):
            raise Violation(f"the {role} exited without naming a cause", log)


@contextmanager
def step(name):
    """Says in which step of a case a violation came."""
    try:
        yield
    except Violation as violation:
        raise Violation(f"{name}: {violation.kind}", violation.evidence) from None
