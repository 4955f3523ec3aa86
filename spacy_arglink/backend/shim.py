"""What thinc's PyTorch wrapper leaves undone: dropout, rates by layer, idle gradients, threads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from thinc.api import (
    ArgsKwargs,
    Model,
    Optimizer,
    PyTorchShim,
    PyTorchWrapper_v3,
    get_torch_default_device,
    set_dropout_rate,
    xp2torch,
)
from torch import autocast, nn, no_grad
from torch.autograd.graph import increment_version

from .dropout import QuickDropout
from .host import building


@dataclass(frozen=True)
class Rate:
    """A wrapper's share of the learning rate. A bare float would be saved, and beat the config."""

    scale: float = 1.0


class ClippedOptimizer(Optimizer):
    """thinc clips tensor by tensor. `apply_gradients` clips to this norm module by module."""

    max_norm: float


class _Shim(PyTorchShim):
    def predict(self, inputs: ArgsKwargs) -> Any:
        """thinc's ends by switching to train mode, under the feet of any other thread's call."""
        self._model.eval()
        with no_grad(), autocast("cpu", enabled=False):  # the caller's would reach our layers
            return self._model(*inputs.args, **inputs.kwargs)

    def finish_update(self, optimizer: Optimizer) -> None:
        """thinc changes the weights behind PyTorch's back, so copies of them would go stale."""
        changed = [p for p in self._model.parameters() if p.grad is not None]
        super().finish_update(optimizer)
        increment_version(changed)

    @contextmanager
    def use_params(self, params: Mapping[Any, Any]) -> Iterator[None]:
        """thinc's looks for the optimizer's averages under other keys than it gives them."""
        named = self._model.named_parameters() if self._model is not None else ()
        swapped = [
            (p, p.data, params[self.id, name]) for name, p in named if (self.id, name) in params
        ]
        for parameter, _, array in swapped:
            parameter.data = xp2torch(array, device=parameter.device)
        increment_version([parameter for parameter, _, _ in swapped])
        try:
            yield
        finally:
            for parameter, own, _ in swapped:
                parameter.data = own


@building()
def empty_wrapper(
    *,
    convert_inputs: Callable,
    convert_outputs: Callable,
    serialize_model: Callable,
    deserialize_model: Callable,
) -> Model:
    """A PyTorch wrapper that gets its module later, and that several threads can predict with."""
    wrapper = PyTorchWrapper_v3(None, convert_inputs, convert_outputs)  # type: ignore[arg-type]
    wrapper.shims[0] = _Shim(
        None, serialize_model=serialize_model, deserialize_model=deserialize_model
    )
    return wrapper


def wrapped(wrapper: Model) -> Any:
    """The module in a PyTorch wrapper, or None before it is built."""
    return wrapper.shims[0]._model


def set_wrapped(wrapper: Model, module: nn.Module) -> None:
    wrapper.shims[0]._model = module.to(get_torch_default_device())


def set_dropout(model: Model, rate: float) -> None:
    """Set the rate of thinc's layers and of the wrapped modules, which `drop` never reaches."""
    set_dropout_rate(model, rate)
    for node in model.walk():
        if node.shims and isinstance(wrapped(node), nn.Module):
            for module in wrapped(node).modules():
                if type(module) is nn.Dropout:  # also those that PyTorch's own layers hold
                    module.__class__ = QuickDropout
                if isinstance(module, nn.Dropout):
                    module.p = rate


def apply_gradients(model: Model, optimizer: Optimizer) -> None:
    """`Model.finish_update`, with each wrapper's `Rate`.

    Gradients end as None, not zero: on a batch without gold for a module, Adam's momentum
    would otherwise keep moving it.
    """
    for node in model.walk():
        for name in node.param_names:
            if node.has_grad(name):
                weights, _ = optimizer((node.id, name), node.get_param(name), node.get_grad(name))
                node.set_param(name, weights)
        if node.shims and wrapped(node) is not None:
            if isinstance(optimizer, ClippedOptimizer):
                nn.utils.clip_grad_norm_(wrapped(node).parameters(), optimizer.max_norm)
            scale = node.attrs.get("rate", Rate()).scale
            node.shims[0].finish_update(partial(optimizer, lr_scale=scale))
            if isinstance(wrapped(node), nn.Module):
                wrapped(node).zero_grad(set_to_none=True)
