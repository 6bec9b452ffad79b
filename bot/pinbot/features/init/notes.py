"""What `init` tells the user."""

from pinbot.util.text import first_few


class Notes:
    def __init__(self) -> None:
        self._facts: list[str] = []
        self._doubts: dict[str, list[str]] = {}

    def say(self, fact: str) -> None:
        self._facts.append(fact)

    def unsure(self, subject: str, doubt: str) -> None:
        """Record a doubt. Subjects with the same one share a line."""
        self._doubts.setdefault(doubt, []).append(subject)

    @property
    def lines(self) -> list[str]:
        doubts = [f"unsure of {first_few(subjects, 4)}: {doubt}" for doubt, subjects in self._doubts.items()]
        return self._facts + doubts
