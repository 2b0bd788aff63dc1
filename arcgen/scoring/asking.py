"""Having a model solve the tasks: the same prompt and the same reading of replies for both sets."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import taskspec
from arcgen.core.errors import Stopped
from arcgen.endpoint.batch import ask_all
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.completions import CUT_OFF, EMPTY, REFUSED
from arcgen.endpoint.faults import Kind
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.outcomes import Outcome, Results, TaskResult
from arcgen.scoring.sets import ScoredSet
from arcgen.sets.records import task_records

JOB = "solve"

_TRIES = 3
# The endpoint's reasons for a reply that is the model's own doing. Any other is a failed request.
_MODEL_FAULTS = {
    CUT_OFF: Outcome.TRUNCATED,
    REFUSED: Outcome.REFUSED,
    Kind.FILTERED.cause: Outcome.REFUSED,
    EMPTY: Outcome.MISSING,
}


@dataclass
class Question:
    """One test pair, and how far it has got."""

    prompt: str
    target: str
    post_process: str
    # Of all that decides a reply, so that no reply is ever taken for the answer to something else.
    digest: str
    outcomes: list[Outcome] = field(default_factory=list)
    calls: int = 0
    # Why requests have failed during this command.
    failures: list[str] = field(default_factory=list)

    @property
    def next_key(self) -> str:
        return f"{self.digest}/{self.calls + 1}"

    def is_open(self, attempts: int) -> bool:
        """A right answer ends it: a further attempt would cost money and could not change the score."""
        return Outcome.RIGHT not in self.outcomes and len(self.outcomes) < attempts

    def take_reply(self, text: str) -> None:
        self.calls += 1
        answer = taskspec.post_process(text, self.post_process)
        wrong = Outcome.WRONG if answer else Outcome.UNREADABLE
        self.outcomes.append(Outcome.RIGHT if answer == self.target else wrong)

    def take_fault(self, reason: str, *, is_new: bool) -> None:
        self.calls += 1
        if outcome := next((kind for words, kind in _MODEL_FAULTS.items() if reason.startswith(words)), None):
            self.outcomes.append(outcome)
        elif is_new:
            self.failures.append(reason)


class Exam:
    """Every test pair of the sets as a question. A task that has no prompt raises InputError."""

    def __init__(self, sets: Mapping[str, ScoredSet], options: EndpointOptions, attempts: int) -> None:
        self._attempts = attempts
        settings = json.dumps([options.model, options.optional_parameters()], sort_keys=True)
        self._questions = {
            name: {
                key: [_question(record, settings) for record in task_records(key, task)]
                for key, task in scored.tasks.items()
            }
            for name, scored in sets.items()
        }
        self._all = [one for tasks in self._questions.values() for task in tasks.values() for one in task]

    def __len__(self) -> int:
        return len(self._all)

    @property
    def has_replies(self) -> bool:
        return any(question.calls for question in self._all)

    def ask(self, endpoint: Endpoint) -> Stopped | KeyboardInterrupt | None:
        """Ask in rounds until every question is settled. If some is not, return the reason."""
        journaled = set(endpoint.answered(JOB).values())
        stop: Stopped | KeyboardInterrupt | None = None
        due = self._all
        while due := [
            question
            for question in due
            if question.is_open(self._attempts)
            and len(question.failures) < _TRIES
            and (not stop or question.next_key in journaled)
        ]:
            messages = {one.next_key: [{"role": "user", "content": one.prompt}] for one in due}
            label = f"Scoring, round {max(question.calls for question in due) + 1}"
            answers = ask_all(endpoint, JOB, messages, str, label=label)
            for question in due:
                key = question.next_key
                if key in answers.values:
                    question.take_reply(answers.values[key])
                elif key in answers.unusable:
                    question.take_fault(answers.unusable[key], is_new=key not in journaled)
            stop = stop or answers.stop
        return stop or self._failure()

    def results(self) -> Results:
        return {
            name: {key: TaskResult(list(map(self._outcomes, task))) for key, task in tasks.items()}
            for name, tasks in self._questions.items()
        }

    def _outcomes(self, question: Question) -> list[Outcome]:
        return question.outcomes + [Outcome.PENDING] * question.is_open(self._attempts)

    def _failure(self) -> Stopped | None:
        failed = [question for question in self._all if question.is_open(self._attempts)]
        if not failed:
            return None
        reason = failed[0].failures[-1]
        return Stopped(f"the request for {len(failed):,} test pair(s) failed {_TRIES} times: {reason}")


def _question(record: Mapping[str, Any], settings: str) -> Question:
    prompt = taskspec.render(record)
    digest = sha256(f"{settings}\n{prompt}".encode()).hexdigest()[:32]
    return Question(prompt, record["targets"][0], record["post_process"], digest)
