"""A real llama.cpp server on 127.0.0.1, with a tiny chat model converted on the spot."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import numpy as np

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_FILES = ["config.json", "model.safetensors", "merges.txt", "tokenizer*.json", "special_tokens_map.json"]
_START_SECONDS = 120


def convert_model(target):
    """Write the model as GGUF. The imports are here since only the `llama` extra has them."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors import deserialize

    folder = Path(snapshot_download(MODEL, allow_patterns=_FILES))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _add_architecture(writer, config)
    _add_vocabulary(writer, json.loads((folder / "tokenizer.json").read_bytes()))
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), _weights(name, tensor, config))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


def _add_architecture(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer, tokenizer):
    from gguf import TokenType

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if token in special else TokenType.NORMAL for token in tokens])


def _weights(name, tensor, config):
    # A bfloat16 is the upper half of a float32.
    halves = np.frombuffer(tensor["data"], dtype=np.uint16).reshape(tensor["shape"])
    weights = (halves.astype(np.uint32) << 16).view(np.float32)
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # llama.cpp rotates neighbouring pairs of a head's rows, where transformers pairs its two halves.
        half_head = config["hidden_size"] // config["num_attention_heads"] // 2
        weights = weights.reshape(-1, 2, half_head, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    return weights.astype(np.float16) if weights.ndim == 2 else weights


@contextmanager
def llama_server(model, *flags):
    """Yield the environment variables that point a script at the server."""
    program = shutil.which("llama-server")
    assert program, "llama-server is not on the PATH; `pixi run test-llama` installs it"
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", port, *flags]
    log = model.with_name(f"server-{port}.log")
    with (
        log.open("wb") as stream,
        subprocess.Popen(map(str, command), stdout=stream, stderr=stream) as server,
    ):
        try:
            _wait_until_healthy(server, f"http://127.0.0.1:{port}/health", log)
            yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "ARCGEN_MODEL": "smollm2"}
        finally:
            server.kill()


def _wait_until_healthy(server, url, log):
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(url).is_success:
                return
        time.sleep(0.2)
    raise AssertionError(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
