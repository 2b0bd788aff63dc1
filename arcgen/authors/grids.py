"""The grids author: the model types out a whole task. No code runs, so no answer is verified."""

from collections.abc import Sequence
from concurrent.futures import Future

from arcgen.authors.author import Attempt, Candidate
from arcgen.authors.model import ModelAuthor, instructions, read_sentence
from arcgen.core.tasks import MalformedError, Task
from arcgen.endpoint.replies import BadReply, job_messages, json_reply
from arcgen.gates.proof import check_typed
from arcgen.rules.rejection import Rejection


class GridsAuthor(ModelAuthor):
    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        return [self._pool.submit(self._write, attempt) for attempt in attempts]

    def _write(self, attempt: Attempt) -> Candidate:
        block = {"job": "grids", "slot": attempt.slot.for_request(), "avoid": self._avoid([attempt])}
        try:
            text = self._endpoint.ask(
                f"grids/{attempt.key}", "grids", job_messages(instructions("grids"), block)
            )
            reply = json_reply(text, "rule", "train", "test")
            task = Task.from_json(reply)
        except BadReply as error:
            raise Rejection("bad_reply", str(error)) from error
        except MalformedError as error:
            raise Rejection(error.kind, str(error)) from error
        sentence = read_sentence(reply["rule"])
        if sentence is None:
            raise Rejection("bad_reply", '"rule" is not a sentence')
        proof = check_typed(task, attempt.slot)
        return Candidate(task, sentence, None, {"checks": proof.checks, **self._claim(attempt, sentence)})
