"""Sentence vectors from the endpoint or from a local model. Each sentence is embedded once."""

import base64
import threading
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arcgen.core.errors import Stopped
from arcgen.core.storage import data_dir
from arcgen.core.terminal import notice
from arcgen.endpoint.address import hide_secrets
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.faults import Fault, GaveUp, Kind, server_fault
from arcgen.endpoint.usage import EMBEDDINGS, read_usage

if TYPE_CHECKING:
    from fastembed import TextEmbedding

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "text-embedding-3-small"
LOCAL = "local"
LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
UNNAMED_MODEL = "the server's own model"

# The API allows 2,048 inputs, 8,192 tokens each and 300,000 in all. A token is at least one byte.
MAX_INPUTS = 2048
MAX_INPUT_BYTES = 8000
MAX_REQUEST_BYTES = 300_000

_UNRELATED = ("Colour the largest shape red.", "Taxes are due in April.")
# A chat model's vectors lie so close together that even those two score above this.
_UNRELATED_COSINE = 0.5
_DEFAULT_DIMENSIONS = 1536
# A router may refuse a chat-only key its embeddings, so a key that is good for chat is among these.
_NOT_SERVED = (Kind.NO_API, Kind.MODEL, Kind.DEPLOYMENT, Kind.REJECTED, Kind.KEY, Kind.FAILED, Kind.GARBLED)


class Embedder:
    """Making one checks that embeddings work. Safe to call from any thread."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._vectors: dict[str, Vectors] = {}
        self._wanted: dict[str, None] = {}
        self._wanting = threading.Lock()
        self._fetching = threading.Lock()
        self._batch_size = MAX_INPUTS
        named = endpoint.options.embed_model
        # Vectors and thresholds of different models cannot be compared, so a run keeps its first.
        earlier = next(iter(endpoint.recorded("embedder")), None)
        wanted = LOCAL_MODEL if named == LOCAL else named or DEFAULT_MODEL
        self._requested: str = earlier["requested"] if earlier else wanted
        self._served = self._requested
        for entry in endpoint.recorded("vectors"):
            if entry["model"] == self._requested:
                self._keep(entry["texts"], _decode(entry["vectors"], len(entry["texts"])))
        self._check(may_fall_back=not named and not earlier)
        self.model: str = earlier["model"] if earlier else self._true_name()
        if not earlier:
            endpoint.record("embedder", model=self.model, requested=self._requested)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        inputs = list(map(_as_input, texts))
        if missing := [text for text in inputs if text not in self._vectors]:
            self._fetch(missing)
        return np.array([self._vectors[text] for text in inputs], dtype=np.float32)

    def _check(self, *, may_fall_back: bool) -> None:
        if self._requested == LOCAL_MODEL:
            self._endpoint.check()
        try:
            self.embed(_UNRELATED)
        except GaveUp as stop:
            if not may_fall_back or stop.fault.kind not in _NOT_SERVED:
                raise
            # A wrong URL or key looks the same from here, and must not start a download.
            self._endpoint.check()
            notice(f"The endpoint serves no embeddings ({stop.fault.detail}); using the local {LOCAL_MODEL}.")
            self._requested = LOCAL_MODEL
            self.embed(_UNRELATED)

    def _true_name(self) -> str:
        """A local server answers any name with the model it has, which needs thresholds of its own."""
        if not self._requested.endswith(DEFAULT_MODEL):
            return self._requested
        if DEFAULT_MODEL not in self._served:
            return self._served
        one, other = self.embed(_UNRELATED)
        is_another = len(one) != _DEFAULT_DIMENSIONS and one @ other > _UNRELATED_COSINE
        return UNNAMED_MODEL if is_another else self._requested

    def _fetch(self, texts: list[str]) -> None:
        with self._wanting:
            self._wanted |= dict.fromkeys(texts)
        # Whoever's turn it is fetches for all who wait, so many workers make few requests.
        with self._fetching:
            if all(text in self._vectors for text in texts):
                return
            with self._wanting:
                wanted, self._wanted = self._wanted | dict.fromkeys(texts), {}
            missing = [text for text in wanted if text not in self._vectors]
            if self._requested == LOCAL_MODEL:
                self._keep(missing, _unit_rows(list(_local_model().embed(missing))))
            else:
                self._request(missing)

    def _request(self, texts: list[str]) -> None:
        while texts:
            sizes = accumulate(len(text.encode()) for text in texts[: self._batch_size])
            batch = texts[: sum(size <= MAX_REQUEST_BYTES for size in sizes)]
            if self._endpoint.embeddings(self._requested, batch, partial(self._read, batch)):
                texts = texts[len(batch) :]
            else:
                # Servers other than OpenAI's take as few as ten at once, and do not say so in advance.
                self._batch_size = len(batch) // 2

    def _read(self, texts: list[str], answer: dict[str, Any]) -> None:
        if answer.get("error"):
            raise server_fault(200, answer["error"])
        try:
            rows = sorted(answer["data"], key=lambda row: row.get("index", 0))
            vectors = _unit_rows([row["embedding"] for row in rows])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise Fault(Kind.GARBLED, "the answer holds no usable vectors") from None
        if len(vectors) != len(texts):
            raise Fault(Kind.GARBLED, f"{len(vectors)} vectors came for {len(texts)} sentences")
        if self._vectors and vectors.shape[1] != len(next(iter(self._vectors.values()))):
            raise Stopped(
                f"{self._requested} now gives vectors of another length; use the server this run began with"
            )
        self._served = hide_secrets(str(answer.get("model") or self._requested))
        encoded = base64.b64encode(vectors.astype("<f4").tobytes()).decode()
        usage = read_usage(answer, sum(map(len, texts)), 0)
        self._endpoint.record(
            "vectors", job=EMBEDDINGS, model=self._requested, texts=texts, vectors=encoded, usage=usage
        )
        self._keep(texts, vectors)

    def _keep(self, texts: list[str], vectors: Vectors) -> None:
        self._vectors.update(zip(texts, vectors, strict=True))


def _as_input(text: str) -> str:
    """The API takes neither an empty text nor a very long one."""
    return text.encode(errors="replace")[:MAX_INPUT_BYTES].decode(errors="ignore").strip() or "."


def _unit_rows(rows: Sequence[Any]) -> Vectors:
    vectors = np.array(rows, dtype=np.float32)
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if vectors.ndim != 2 or not np.all(np.isfinite(lengths) & (lengths > 0)):
        raise ValueError("not one vector a sentence")
    unit: Vectors = vectors / lengths
    return unit


def _decode(text: str, count: int) -> Vectors:
    return np.frombuffer(base64.b64decode(text), dtype="<f4").reshape(count, -1)


@cache
def _local_model() -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    source = ModelSource(hf=LOCAL_MODEL)
    TextEmbedding.add_custom_model(LOCAL_MODEL, PoolingType.MEAN, normalization=True, sources=source, dim=384)
    try:
        return TextEmbedding(LOCAL_MODEL, cache_dir=str(data_dir() / "models"))
    except Exception as error:
        raise Stopped(
            f"cannot load {LOCAL_MODEL} from Hugging Face ({error}). "
            "Check the network, or set ARCGEN_EMBED_MODEL to a model that the endpoint serves."
        ) from error
