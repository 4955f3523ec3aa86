"""`arglink_transformer`: spacy-transformers' component over our encoder and Doc key."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy_transformers import Transformer
from thinc.api import Model, Optimizer
from thinc.types import Floats2d

from ..backend.host import one_thread_if_forked
from ..backend.shim import apply_gradients, set_dropout, wrapped
from ..encoder.handover import put_vectors
from ..encoder.listener import Listener, SharedStep
from ..encoder.model import get_encoder, make_trainable, precision_of, use_cache
from ..errors import ArglinkError
from ..io.damage import reading
from ..text.sentences import ensure_sentences
from .saved import check_trainable, read_model, unsaved
from .weights import find_start


class ArglinkTransformer(Transformer):
    """Encodes each document once for all the heads that listen to it."""

    model: Model
    #: From Docs and their vectors to a loss and its gradients, beside those of the heads.
    own_loss: Callable[[list[Doc], list[Floats2d]], tuple[float, list[Floats2d]]] | None = None
    _step: SharedStep | None = None
    #: Also those of disabled heads, which spaCy unlinks and `enable_pipe` does not link again.
    _ever_linked: tuple[Listener, ...] = ()

    def find_listeners(self, component: Any) -> None:
        # Only ours: a host's listener with upstream "*" belongs to the host's transformer.
        if isinstance(getattr(component, "model", None), Model):
            for node in component.model.walk():
                if isinstance(node, Listener) and node.upstream_name == self.name:
                    self.add_listener(node, component.name)  # type: ignore[arg-type]
                    if node not in self._ever_linked:
                        self._ever_linked += (node,)

    @one_thread_if_forked()
    def predict(self, docs: Iterable[Doc]) -> list[Floats2d]:  # type: ignore[override]
        if wrapped(self.model) is None:
            raise ArglinkError(
                f"{self.name!r} has no weights. Train it, or add the shipped one with "
                "spacy_arglink.add_pipes(nlp)."
            )
        return self.model.predict(list(docs))

    def set_annotations(  # type: ignore[override]
        self, docs: Iterable[Doc], predictions: list[Floats2d]
    ) -> None:
        precision = precision_of(self.model)
        for doc, vectors in zip(docs, predictions, strict=True):
            ensure_sentences(doc)
            put_vectors(doc, self.name, vectors, precision)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return super().to_bytes(exclude=unsaved(self.model, exclude))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=unsaved(self.model, exclude))

    # The stored `cfg` is not applied: it has only `max_batch_items`, which would beat the config's.
    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ArglinkTransformer":
        super().from_bytes(data, exclude=[*unsaved(self.model, exclude), "cfg"])
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ArglinkTransformer":
        exclude = unsaved(self.model, exclude)
        super().from_disk(path, exclude=[*exclude, "cfg", "model"])
        if "cfg" not in exclude:
            with reading(Path(path) / "cfg"):
                srsly.read_json(Path(path) / "cfg")
        if "model" not in exclude:
            read_model(self.model, Path(path))
        return self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cache: str | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        """Fetch the encoder. `cache` is a folder for the output of its frozen layers."""
        check_trainable(self.model, self.name)
        super().initialize(get_examples, nlp=nlp)
        if start := find_start(init_from, from_shipped, self.name, "arglink_transformer"):
            start.weights.load_adapters(get_encoder(self.model), start.name)
            if nlp is not None and start.weights.license and not nlp.meta["license"]:
                nlp.meta["license"] = start.weights.license
        use_cache(self.model, cache)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Run the encoder and hand its output to the listeners."""
        check_trainable(self.model, self.name)
        examples = list(examples)
        validate_examples(examples, "ArglinkTransformer.update")
        if self._step is not None:
            self._step.finish()
        make_trainable(self.model)
        set_dropout(self.model, drop)
        # An unlinked listener is waited for if it took the last step.
        took = [each for each in self._ever_linked if self._step and each.step is None]
        waiting = len({*self.listeners, *took})
        self._step = SharedStep(self.model, [eg.predicted for eg in examples], waiting)
        self._step.optimizer = sgd or None
        for listener in self._ever_linked:
            listener.step = self._step
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self.own_loss and any(map(len, self._step.docs)):
            loss, self._step.own_gradients = self.own_loss(self._step.docs, self._step.vectors)
            losses[self.name] += loss
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        step = self._step
        if step is None or step.finished:
            apply_gradients(self.model, sgd)
            return
        step.optimizer = sgd
        # `nlp.update(sgd=...)` calls this before the heads have run: then the step waits for them.
        if step.gradients is not None:
            step.finish()
