"""The program author: cheap ideas in batches first, then a program for each idea that is new."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from arcgen.authors.author import Attempt, Candidate, Failure
from arcgen.authors.model import ModelAuthor, instructions, read_sentence
from arcgen.authors.wording import PUBLIC_WORDING, SIMILAR_WORDING, WordingFilter
from arcgen.core.processes import core_count
from arcgen.core.slots import Slot
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply, job_messages, json_reply, python_reply
from arcgen.gates.proof import Proof, prove
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import RuleError

IDEAS_PER_CALL = 8
MAX_REPAIRS = 2

_NO_IDEA = "no_idea"
_Job = tuple[Attempt, Future[Candidate]]


class ProgramAuthor(ModelAuthor):
    def __init__(self, endpoint: Endpoint, wording: WordingFilter, slot_count: int) -> None:
        super().__init__(endpoint, wording, slot_count)
        self.window = IDEAS_PER_CALL * self._workers
        self._lock = threading.Lock()
        # Were every thread to share the sandbox, all verdicts would come late, and retries later still.
        self._proving = threading.Semaphore(core_count())
        self._without_idea: list[_Job] = []
        # Ideas that an earlier process paid for: attempt key -> (call key, all attempt keys of that call).
        self._paid_ideas = {
            attempt_key: (key, batch)
            for key, batch in endpoint.answered("ideas").items()
            for attempt_key in batch
        }

    def priority(self, slot: Slot) -> tuple[float | str, ...]:
        """Slots of a kind share a batch, in which the model can keep their ideas apart."""
        return (slot.mechanic or slot.category or "",)

    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        jobs: list[_Job] = [(attempt, Future()) for attempt in attempts]
        for job in jobs:
            if job[0].key in self._paid_ideas:
                self._pool.submit(self._get_ideas, [job], *self._paid_ideas[job[0].key])
        with self._lock:
            self._without_idea += [job for job in jobs if job[0].key not in self._paid_ideas]
        # Each finds what is waiting when its turn comes, so retries gather into batches and nobody waits.
        for _ in range(0, len(jobs), IDEAS_PER_CALL):
            self._pool.submit(self._take_batch)
        return [future for _, future in jobs]

    def _calls_wasted(self, failure: Failure) -> float:
        return 1 / IDEAS_PER_CALL if failure.reason in (_NO_IDEA, SIMILAR_WORDING, PUBLIC_WORDING) else 1

    def _take_batch(self) -> None:
        with self._lock:
            jobs, self._without_idea = (
                self._without_idea[:IDEAS_PER_CALL],
                self._without_idea[IDEAS_PER_CALL:],
            )
        if jobs:
            keys = [attempt.key for attempt, _ in jobs]
            self._get_ideas(jobs, f"ideas/{keys[0]}", keys)

    def _get_ideas(self, jobs: list[_Job], key: str, batch: list[str]) -> None:
        attempts = [attempt for attempt, _ in jobs]
        try:
            ideas = self._ask_ideas(attempts, key, batch)
            self._wording.prefetch([idea for idea in ideas.values() if idea])
        except Exception as error:
            for _, future in jobs:
                future.set_exception(error)
            return
        for attempt, future in jobs:
            self._pool.submit(_settle, future, partial(self._write, attempt, ideas[attempt.key]))

    def _ask_ideas(self, attempts: list[Attempt], key: str, batch: list[str]) -> dict[str, str | None]:
        slots = [attempt.slot.for_request() for attempt in attempts]
        messages = job_messages(
            instructions("ideas"), {"job": "ideas", "slots": slots, "avoid": self._avoid(attempts)}
        )
        try:
            ideas = json_reply(self._endpoint.ask(key, "ideas", messages, context=batch), "rules")["rules"]
        except BadReply as error:
            raise Rejection(_NO_IDEA, str(error)) from error
        # With another count there is no telling which idea is meant for which slot.
        if not isinstance(ideas, list) or len(ideas) != len(batch):
            raise Rejection(_NO_IDEA, f'"rules" is not a list of {len(batch)} sentences')
        return dict(zip(batch, map(read_sentence, ideas), strict=True))

    def _write(self, attempt: Attempt, idea: str | None) -> Candidate:
        if idea is None:
            raise Rejection(_NO_IDEA, "the idea is not a sentence")
        self._claim(attempt, idea)
        block: dict[str, Any] = {"job": "program", "slot": attempt.slot.for_request(), "idea": idea}
        for repairs in range(MAX_REPAIRS + 1):
            code = self._ask_program(f"program/{attempt.key}.{repairs}", block)
            try:
                with self._proving:
                    sentence, proof = prove_program(code, attempt)
                break
            except Rejection as rejection:
                if not rejection.problem or repairs == MAX_REPAIRS:
                    raise
                block |= {"previous": code, "problem": rejection.problem}
        details = {"checks": proof.checks, "repairs": repairs, **self._claim(attempt, sentence)}
        return Candidate(proof.task, sentence, proof.rule, details)

    def _ask_program(self, key: str, block: dict[str, Any]) -> str:
        try:
            return python_reply(
                self._endpoint.ask(key, "program", job_messages(instructions("program"), block))
            )
        except BadReply as error:
            raise Rejection("bad_reply", str(error)) from error


def prove_program(code: str, attempt: Attempt) -> tuple[str, Proof]:
    try:
        rule = ProgramRule(code)
    except RuleError as error:
        raise Rejection("program_error", str(error)) from error
    sentence = read_sentence(rule.sentence)
    if sentence is None:
        raise Rejection("program_error", "RULE must be one or two sentences")
    return sentence, prove(rule, attempt.slot, attempt.seed)


def _settle(future: Future[Candidate], work: Callable[[], Candidate]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
