"""The grids author: the model types out a whole task. No code runs, so no answer is verified."""

from collections.abc import Sequence
from concurrent.futures import Future

from arcgen.authors.author import Attempt, Candidate
from arcgen.authors.model.author import Commission, ModelAuthor
from arcgen.authors.model.briefs import instructions
from arcgen.authors.model.wording import WordingFilter
from arcgen.core.tasks import MalformedError, Task
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply, job_messages, json_reply, read_sentence
from arcgen.gates.proof import check_typed
from arcgen.rules.rejection import Rejection


class GridsAuthor(ModelAuthor):
    def __init__(self, endpoint: Endpoint, wording: WordingFilter, commission: Commission) -> None:
        super().__init__(endpoint, wording, commission)
        self._paid_shifts = endpoint.answered("grids")

    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        return [self._pool.submit(self._write, attempt) for attempt in attempts]

    def _write(self, attempt: Attempt) -> Candidate:
        key = f"grids/{attempt.key}"
        shift = (
            (self._paid_shifts[key] or 0)
            if key in self._paid_shifts
            else self._calibration.next_shift([attempt])
        )
        block = {
            "job": "grids",
            "slot": self._briefs.for_idea(attempt, shift),
            "avoid": self._avoid([attempt]),
        }
        try:
            messages = job_messages(instructions("grids", self._reference), block)
            text = self._endpoint.ask(key, "grids", messages, context=shift)
            reply = json_reply(text, "rule", "train", "test")
            task = Task.from_json(reply)
        except BadReply as error:
            raise Rejection("bad_reply", str(error)) from error
        except MalformedError as error:
            raise Rejection(error.kind, str(error)) from error
        sentence = read_sentence(reply["rule"])
        if sentence is None:
            raise Rejection("bad_reply", '"rule" is not a sentence')
        proof = check_typed(task, attempt.slot, self._reference)
        for rejection in self._repeats({attempt: sentence}).values():
            raise rejection
        return self._candidate(attempt, proof, sentence, shift)
