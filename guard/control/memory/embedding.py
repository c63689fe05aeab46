"""The embedding model. Its libraries are imported, and its files fetched, only when it is loaded."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from ...model.errors import ModelError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _POOLING = "onnx/model.onnx", "1_Pooling/config.json"
_NEEDED = (_WEIGHTS, "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FLOAT = "<f4"
_BATCH = 32
_loading = Lock()


class Model:
    """Turns texts into vectors, so that they can be compared by meaning.

    `id` is a digest of the model's files. So stored vectors are used again when the same model moves to
    another folder, and are never used with another model.
    """

    def __init__(self, folder: Path) -> None:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        pooling = json.loads((folder / _POOLING).read_bytes()) if (folder / _POOLING).exists() else {}
        by_first_token = bool(pooling.get("pooling_mode_cls_token"))
        digest = hashlib.sha256(bytes([by_first_token]))
        for name in _NEEDED:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        self.id = digest.hexdigest()[:32]
        if all(known["model"] != self.id for known in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(
                self.id,
                pooling=PoolingType.CLS if by_first_token else PoolingType.MEAN,
                normalization=True,
                sources=ModelSource(hf=self.id),
                dim=json.loads((folder / "config.json").read_bytes())["hidden_size"],
                model_file=_WEIGHTS,
            )
        self._model = TextEmbedding(self.id, cache_dir=str(folder), specific_model_path=str(folder))
        # A model that loads but cannot embed fails here, where the cause is reported.
        self.vectors(["a"])

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        return [vector.astype(_FLOAT).tobytes() for vector in self._model.embed(texts, batch_size=_BATCH)]

    def cosines(self, text: str, vectors: Sequence[bytes]) -> list[float]:
        import numpy as np

        asked = np.frombuffer(self.vectors([text])[0], _FLOAT)
        cosines: list[float] = (
            np.frombuffer(b"".join(vectors), _FLOAT).reshape(-1, len(asked)) @ asked
        ).tolist()
        return cosines


def load(name: str | None) -> Model:
    """Loads a model from a folder, or else by its name on the Hugging Face Hub, once for each process."""
    if find_spec("fastembed") is None:
        fix = "Install the guard with its extra: `pip install '.[semantic]'`."
        raise ModelError("A semantic search needs fastembed.", fix)
    name = name or DEFAULT_MODEL
    try:
        with _loading:
            return _loaded(name)
    # The hub's client, the tokenizer and the runtime share no narrower class.
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
    fix = (
        f"Check the network, or give --embedding-model a hub name or a folder with {', '.join(_NEEDED)}. "
        "A search without --semantic needs no model."
    )
    raise ModelError(f"The embedding model {name} cannot be loaded: {cause}.", fix)


@cache
def _loaded(name: str) -> Model:
    # ONNX Runtime would report its use to its makers. It reads this as it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    if (folder := Path(name).expanduser()).is_dir():
        return Model(folder)
    if not _HUB_NAME.fullmatch(name):
        raise ValueError("it is neither a folder nor a name such as OWNER/MODEL")
    return Model(_downloaded(name))


def _downloaded(name: str) -> Path:
    """Gives the folder of a model from the hub. A whole copy in the cache is used without asking the hub."""
    from huggingface_hub import snapshot_download

    files = [*_NEEDED, _POOLING]
    with suppress(FileNotFoundError):
        folder = Path(snapshot_download(name, allow_patterns=files, local_files_only=True))
        if all((folder / file).exists() for file in _NEEDED):
            return folder
    return Path(snapshot_download(name, allow_patterns=files))
