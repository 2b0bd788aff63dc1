"""Having a model solve the tasks: the same prompt and the same reading of replies for every set."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import taskspec
from arcgen.core.errors import Stopped
from arcgen.core.journal import peek
from arcgen.core.terminal import notice
from arcgen.endpoint.batch import ask_all
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.completions import CUT_OFF, EMPTY, ONLY_REASONING, REFUSED
from arcgen.endpoint.context import cut_counts
from arcgen.endpoint.faults import RequestFailed
from arcgen.endpoint.ledger import Entries, Reply, read_replies
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.outcomes import Outcome, Results, TaskResult
from arcgen.scoring.sets import ScoredSet
from arcgen.sets.records import task_records

JOB = "solve"

_PROBLEMS = {
    CUT_OFF: Outcome.TRUNCATED,
    ONLY_REASONING: Outcome.TRUNCATED,
    REFUSED: Outcome.REFUSED,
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
    # The highest number that a reply to this question has in the journal.
    calls: int = 0
    # Attempts for which the server gave no token counts.
    uncounted: int = 0

    @property
    def next_key(self) -> str:
        return f"{self.digest}/{self.calls + 1}"

    def is_open(self, attempts: int) -> bool:
        """A right answer ends it: a further attempt would cost money and could not change the score."""
        return Outcome.RIGHT not in self.outcomes and len(self.outcomes) < attempts

    def outcome(self, reply: Reply, limit: int | None) -> Outcome | None:
        """None if the reply is no attempt under this output limit."""
        if not reply.stands(limit):
            return None
        if reply.problem:
            return _PROBLEMS[reply.problem]
        # It was bought under a higher limit, and this one would have cut it.
        if limit and limit != reply.limit and reply.input_tokens and reply.output_tokens > limit:
            return Outcome.TRUNCATED
        if answer := taskspec.post_process(reply.text, self.post_process):
            return Outcome.RIGHT if answer == self.target else Outcome.WRONG
        # In a journal of release 0.1.0, a reply that the server broke off looks just like this.
        return None if reply.is_old else Outcome.UNREADABLE


class Exam:
    """Every test pair of the sets as a question. A task that has no prompt raises InputError."""

    def __init__(self, sets: Mapping[str, ScoredSet], options: EndpointOptions, attempts: int) -> None:
        self._attempts = attempts
        self._options = options
        self._questions = {
            name: {
                key: [_question(record, options) for record in task_records(key, task)]
                for key, task in scored.tasks.items()
            }
            for name, scored in sets.items()
        }
        self._all = [one for tasks in self._questions.values() for task in tasks.values() for one in task]
        self._by_digest: defaultdict[str, list[Question]] = defaultdict(list)
        for question in self._all:
            self._by_digest[question.digest].append(question)

    def __len__(self) -> int:
        return len(self._all)

    @property
    def has_replies(self) -> bool:
        return any(question.outcomes for question in self._all)

    def still_to_ask(self, journal: Path) -> list[Question]:
        """The questions that this journal leaves open. It is only read."""
        self._recall(partial(peek, journal))
        return self._open(self._all)

    def ask(self, endpoint: Endpoint) -> Stopped | KeyboardInterrupt | None:
        """Ask in rounds until every question is settled. If some is not, return the reason."""
        self._recall(endpoint.recorded)
        stop: Stopped | KeyboardInterrupt | None = None
        due = self._open(self._all)
        while due and (not stop or isinstance(stop, RequestFailed)):
            messages = {one.next_key: [{"role": "user", "content": one.prompt}] for one in due}
            label = f"Scoring, round {min(len(question.outcomes) for question in due) + 1}"
            known = len(endpoint.attempts())
            answers = ask_all(endpoint, JOB, messages, str, label=label)
            # A request that failed has had all its tries, so it waits for the next command.
            due = [one for one in due if one.next_key in answers.values or one.next_key in answers.unusable]
            self._take(endpoint.attempts()[known:])
            due, stop = self._open(due), answers.stop or stop
        for warning in self.warnings():
            notice(f"warning: {warning}")
        return stop

    def results(self) -> Results:
        return {
            name: {key: TaskResult(list(map(self._outcomes, task))) for key, task in tasks.items()}
            for name, tasks in self._questions.items()
        }

    def warnings(self) -> list[str]:
        if uncounted := sum(question.uncounted for question in self._all):
            return [
                f"The server gave no token counts for {uncounted:,} replies, so a prompt that it "
                "shortened would go unnoticed. Check that the model's context is large enough."
            ]
        return []

    def _open(self, questions: Iterable[Question]) -> list[Question]:
        return [question for question in questions if question.is_open(self._attempts)]

    def _outcomes(self, question: Question) -> list[Outcome]:
        return question.outcomes + [Outcome.PENDING] * question.is_open(self._attempts)

    def _recall(self, entries: Entries) -> None:
        """Start from what a journal holds."""
        for question in self._all:
            question.outcomes, question.calls, question.uncounted = [], 0, 0
        journaled = [reply for reply in read_replies(entries) if reply.job == JOB]
        replies = [one for one in self._renamed(journaled, entries) if _digest_of(one) in self._by_digest]
        cuts = cut_counts(
            (self._by_digest[_digest_of(reply)][0].prompt, reply.input_tokens)
            for reply in replies
            if reply.is_old and reply.input_tokens
        )
        self._take(replies, cuts)

    def _renamed(self, replies: list[Reply], entries: Entries) -> list[Reply]:
        """Release 0.1.0 had the tier and the limit in its digests. Give such replies today's."""
        model, settings = self._options.model, self._options.reply_settings()
        saved = [
            EndpointOptions.from_json(one["endpoint"]) for one in entries("settings") if "endpoint" in one
        ]
        alike = {
            json.dumps(one.optional_parameters()): one for one in saved if one.reply_settings() == settings
        }
        names = {
            _digest(model, options.optional_parameters(), question.prompt): (question, options.output_limit)
            for options in alike.values()
            if options.optional_parameters() != settings
            for question in self._all
        }
        renamed = []
        for reply in replies:
            question, limit = names.get(_digest_of(reply), (None, None))
            renamed.append(replace(reply, context=f"{question.digest}/0", limit=limit) if question else reply)
        return renamed

    def _take(self, replies: Iterable[Reply], cuts: Container[int] = ()) -> None:
        """`cuts` are the counts of input tokens that mark an old reply to a shortened prompt."""
        for reply in replies:
            for question in self._by_digest.get(_digest_of(reply), ()):
                question.calls = max(question.calls, int(reply.context.partition("/")[2]))
                if not question.is_open(self._attempts) or (reply.is_old and reply.input_tokens in cuts):
                    continue
                if outcome := question.outcome(reply, self._options.output_limit):
                    question.outcomes.append(outcome)
                    question.uncounted += not (reply.input_tokens or reply.problem)


def _question(record: Mapping[str, Any], options: EndpointOptions) -> Question:
    prompt = taskspec.render(record)
    digest = _digest(options.model, options.reply_settings(), prompt)
    return Question(prompt, record["targets"][0], record["post_process"], digest)


def _digest(model: str, settings: Mapping[str, Any], prompt: str) -> str:
    return sha256(f"{json.dumps([model, settings], sort_keys=True)}\n{prompt}".encode()).hexdigest()[:32]


def _digest_of(reply: Reply) -> str:
    return str(reply.context).partition("/")[0]
