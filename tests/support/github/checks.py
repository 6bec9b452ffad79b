"""What CI has reported on a commit."""

from dataclasses import dataclass, field

PASSING = ("success", "neutral", "skipped")


@dataclass
class Suite:
    status: str
    conclusion: str | None
    runs: int


@dataclass
class Checks:
    runs: dict = field(default_factory=dict)  # name to status and conclusion
    statuses: dict = field(default_factory=dict)  # context to state
    other_suites: list = field(default_factory=list)

    @property
    def suites(self):
        """A check run always belongs to a suite, so the runs make one of their own."""
        if not self.runs:
            return self.other_suites
        statuses, conclusions = zip(*self.runs.values(), strict=True)
        if set(statuses) == {"completed"}:
            failure = next((conclusion for conclusion in conclusions if conclusion not in PASSING), None)
            own = Suite("completed", failure or min(conclusions, key=PASSING.index), len(self.runs))
        else:
            own = Suite("queued" if set(statuses) == {"queued"} else "in_progress", None, len(self.runs))
        return [own, *self.other_suites]

    @property
    def state(self):
        states = set(self.statuses.values())
        if states & {"error", "failure"}:
            return "failure"
        return "success" if states == {"success"} else "pending"
