"""The resumable fan-out that labelling, describing and scoring share."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from arcgen.core.errors import Stopped
from arcgen.core.terminal import progress
from arcgen.endpoint.client import DRAIN_SECONDS, Endpoint
from arcgen.endpoint.faults import RequestFailed
from arcgen.endpoint.replies import BadReply, Message
from arcgen.endpoint.workers import WorkerPool, wait_for

T = TypeVar("T")

_REFRESH_SECONDS = 0.25
# This many questions without one usable reply show that the model cannot do the job.
_HOPELESS = 20


@dataclass
class Answers(Generic[T]):
    """A key in neither `values` nor `unusable` has no reply yet, and `stop` says why."""

    values: dict[str, T] = field(default_factory=dict)
    unusable: dict[str, str] = field(default_factory=dict)
    stop: Stopped | KeyboardInterrupt | None = None

    def raise_if_stopped(self) -> None:
        """To be called once what did arrive is saved."""
        if self.stop:
            raise self.stop


def ask_all(
    endpoint: Endpoint,
    job: str,
    questions: Mapping[str, Sequence[Message]],
    read: Callable[[str], T],
    *,
    label: str,
    retries: int = 0,
) -> Answers[T]:
    """Ask each question that the journal has no reply to. A key must change whenever its question does.

    `read` turns a reply into a value or raises BadReply. With no `retries` an unusable reply is final;
    otherwise each run of the command asks that many times more.
    """
    pool = WorkerPool(endpoint.options.max_workers)
    answers: Answers[T] = Answers()
    running: dict[Future[T], str] = {}
    ended: SimpleQueue[Future[T]] = SimpleQueue()
    try:
        for key in sorted(questions, key=lambda key: _place_in_line(endpoint, job, key, questions[key])):
            future = pool.submit(_ask, endpoint, job, key, questions[key], read, retries)
            running[future] = key
            future.add_done_callback(ended.put)
        with progress(label, len(questions)) as show:
            while running:
                with suppress(Empty):
                    future = ended.get(timeout=_REFRESH_SECONDS)
                    _collect(answers, running[future], future)
                    del running[future]
                if retries and not answers.values and len(answers.unusable) >= _HOPELESS and not answers.stop:
                    [(reason, _)] = Counter(answers.unusable.values()).most_common(1)
                    answers.stop = Stopped(
                        f"no usable reply to {_HOPELESS} questions ({reason}); try another --model"
                    )
                    endpoint.stop()
                done = len(answers.values) + len(answers.unusable)
                show(done, f"{endpoint.usage.summary()} {endpoint.status()}".strip())
    except KeyboardInterrupt as interrupt:
        answers.stop = interrupt
        endpoint.stop()
        with suppress(KeyboardInterrupt):
            wait_for(running, DRAIN_SECONDS)
        for future, key in running.items():
            if future.done():
                _collect(answers, key, future)
    return answers


def journaled_answers(endpoint: Endpoint, job: str, read: Callable[[str], T]) -> dict[str, T]:
    """The usable replies that `ask_all` left in the journal in earlier runs, by key, oldest first."""
    values = {}
    for attempt, key in endpoint.answered(job).items():
        with suppress(BadReply):
            values[key] = read(endpoint.ask(attempt, job, []))
    return values


def _place_in_line(endpoint: Endpoint, job: str, key: str, messages: Sequence[Message]) -> tuple[bool, int]:
    """The longest goes first, so a small context shows at once. One that failed before goes last."""
    return endpoint.has_failed(f"{job}/{key}#1"), -sum(len(message["content"]) for message in messages)


def _ask(
    endpoint: Endpoint,
    job: str,
    key: str,
    messages: Sequence[Message],
    read: Callable[[str], T],
    retries: int,
) -> T:
    new_calls = 0
    attempts = (f"{job}/{key}#{number}" for number in count(1))
    while True:
        attempt = next(attempts)
        new_calls += not endpoint.has_reply(attempt)
        try:
            return read(endpoint.ask(attempt, job, messages, context=key))
        except BadReply:
            if not retries or new_calls > retries:
                raise


def _collect(answers: Answers[T], key: str, future: Future[T]) -> None:
    try:
        answers.values[key] = future.result()
    except BadReply as error:
        answers.unusable[key] = str(error)
    except Stopped as stop:
        # What stops every call matters more than the failure of one.
        if not answers.stop or isinstance(answers.stop, RequestFailed):
            answers.stop = stop
