"""The program author: cheap ideas in batches first, then a program for each idea that is new."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from arcgen.authors.author import Attempt, Candidate, Failure
from arcgen.authors.model.author import EXCLUDED_WORDING, Commission, ModelAuthor
from arcgen.authors.model.briefs import instructions
from arcgen.authors.model.wording import PUBLIC_WORDING, SIMILAR_WORDING, WordingFilter
from arcgen.core.processes import core_count
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply, job_messages, json_reply, python_reply, read_sentence
from arcgen.gates.proof import Proof, prove
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import RuleError
from arcgen.sets.reference import Reference

IDEAS_PER_CALL = 8
MAX_REPAIRS = 2

_NO_IDEA = "no_idea"
_BEFORE_A_PROGRAM = (_NO_IDEA, SIMILAR_WORDING, PUBLIC_WORDING, EXCLUDED_WORDING)
_Job = tuple[Attempt, Future[Candidate]]


class ProgramAuthor(ModelAuthor):
    attempts_per_worker = IDEAS_PER_CALL

    def __init__(self, endpoint: Endpoint, wording: WordingFilter, commission: Commission) -> None:
        super().__init__(endpoint, wording, commission)
        # Attempts beyond a wave wait here, so that there is a whole batch when there is room for one.
        self.window += 2 * IDEAS_PER_CALL
        self._under_way = 0
        self._without_idea: deque[_Job] = deque()
        self._lock = threading.Lock()
        # Were every thread to share the sandbox, all verdicts would come late, and retries later still.
        self._proving = threading.Semaphore(core_count())
        # Calls for ideas that an earlier process paid for. Release 0.1.0 noted no shift for its attempts.
        self._paid_batches = {
            key: batch if isinstance(batch, dict) else dict.fromkeys(batch, 0.0)
            for key, batch in endpoint.answered("ideas").items()
        }
        self._paid_keys = {attempt: key for key, batch in self._paid_batches.items() for attempt in batch}

    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        jobs: list[_Job] = [(attempt, Future()) for attempt in attempts]
        by_paid_key: defaultdict[str | None, list[_Job]] = defaultdict(list)
        for job in jobs:
            by_paid_key[self._paid_keys.get(job[0].key)].append(job)
        with self._lock:
            for key, its_jobs in by_paid_key.items():
                if key is None:
                    self._without_idea += its_jobs
                else:
                    self._begin(its_jobs, key)
        self._begin_batches()
        return [future for _, future in jobs]

    def _calls_wasted(self, failure: Failure) -> float:
        return 1 / IDEAS_PER_CALL if failure.reason in _BEFORE_A_PROGRAM else 1

    def _begin_batches(self) -> None:
        with self._lock:
            while size := min(len(self._without_idea), IDEAS_PER_CALL):
                if self._under_way + size > self._wave_size:
                    return
                jobs = [self._without_idea.popleft() for _ in range(size)]
                self._begin(jobs, f"ideas/{jobs[0][0].key}")

    def _begin(self, jobs: list[_Job], key: str) -> None:
        self._under_way += len(jobs)
        for _, future in jobs:
            future.add_done_callback(self._make_room)
        self._pool.submit(self._get_ideas, jobs, key)

    def _make_room(self, _: Future[Candidate]) -> None:
        with self._lock:
            self._under_way -= 1
        self._begin_batches()

    def _get_ideas(self, jobs: list[_Job], key: str) -> None:
        attempts = [attempt for attempt, _ in jobs]
        try:
            shifts = self._paid_batches.get(key) or dict.fromkeys(
                (attempt.key for attempt in attempts), self._calibration.next_shift(attempts)
            )
            ideas = self._ask_ideas(attempts, key, shifts)
            # An idea whose program is paid for has been let through already.
            unjudged = (a for a in attempts if not self._endpoint.has_reply(_program_key(a, 0)))
            rejections = self._repeats({a: idea for a in unjudged if (idea := ideas[a.key])})
        except Exception as error:
            for _, future in jobs:
                future.set_exception(error)
            return
        for attempt, future in jobs:
            if attempt.key in rejections:
                future.set_exception(rejections[attempt.key])
            else:
                work = partial(self._write, attempt, ideas[attempt.key], shifts[attempt.key])
                self._pool.submit(_settle, future, work)

    def _ask_ideas(
        self, attempts: list[Attempt], key: str, shifts: dict[str, float]
    ) -> dict[str, str | None]:
        slots = [self._briefs.for_idea(attempt, shifts[attempt.key]) for attempt in attempts]
        block = {"job": "ideas", "slots": slots, "avoid": self._avoid(attempts)}
        messages = job_messages(instructions("ideas", self._reference), block)
        try:
            ideas = json_reply(self._endpoint.ask(key, "ideas", messages, context=shifts), "rules")["rules"]
        except BadReply as error:
            raise Rejection(_NO_IDEA, str(error)) from error
        # With another count there is no telling which idea is meant for which slot.
        if not isinstance(ideas, list) or len(ideas) != len(shifts):
            raise Rejection(_NO_IDEA, f'"rules" is not a list of {len(shifts)} sentences')
        return dict(zip(shifts, map(read_sentence, ideas), strict=True))

    def _write(self, attempt: Attempt, idea: str | None, shift: float) -> Candidate:
        if idea is None:
            raise Rejection(_NO_IDEA, "the idea is not a sentence")
        self._hold(attempt, idea)
        block: dict[str, Any] = {
            "job": "program",
            "slot": self._briefs.for_program(attempt, shift),
            "idea": idea,
        }
        for repairs in range(MAX_REPAIRS + 1):
            code = self._ask_program(_program_key(attempt, repairs), block)
            try:
                with self._proving:
                    sentence, proof = prove_program(code, attempt, self._reference)
                break
            except Rejection as rejection:
                if not rejection.problem or repairs == MAX_REPAIRS:
                    raise
                block |= {"previous": code, "problem": rejection.problem}
        return self._candidate(attempt, proof, sentence, shift, repairs=repairs)

    def _ask_program(self, key: str, block: dict[str, Any]) -> str:
        try:
            return python_reply(
                self._endpoint.ask(
                    key, "program", job_messages(instructions("program", self._reference), block)
                )
            )
        except BadReply as error:
            raise Rejection("bad_reply", str(error)) from error


def _program_key(attempt: Attempt, repairs: int) -> str:
    return f"program/{attempt.key}.{repairs}"


def prove_program(code: str, attempt: Attempt, reference: Reference | None = None) -> tuple[str, Proof]:
    try:
        rule = ProgramRule(code)
    except RuleError as error:
        raise Rejection("program_error", str(error)) from error
    sentence = read_sentence(rule.sentence)
    if sentence is None:
        raise Rejection("program_error", "RULE must be one or two sentences")
    return sentence, prove(rule, attempt.slot, attempt.seed, reference)


def _settle(future: Future[Candidate], work: Callable[[], Candidate]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
