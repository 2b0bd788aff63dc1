"""Why an attempt did not become a task."""


class Rejection(Exception):
    """`reason` is counted in the report.

    `problem` may go back to the authoring model for a repair, so it never names a public task; it is
    empty where only a new idea can help. `other` names the task that was repeated, for the private report.
    """

    def __init__(self, reason: str, problem: str = "", other: str | None = None) -> None:
        super().__init__(reason, problem, other)
        self.reason = reason
        self.problem = problem
        self.other = other

    def __str__(self) -> str:
        return f"{self.reason}: {self.problem}" if self.problem else self.reason
