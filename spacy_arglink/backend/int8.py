"""Linear layers in 8-bit integers, on the oneDNN kernels that PyTorch carries."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn.functional import pad

#: How much of a channel's spread moves from the inputs to the weights (Xiao et al., 2023).
_SMOOTHING = 0.6
#: It lays the weights out for this many rows, and anew for each call that needs another layout.
_USUAL_ROWS = 1024
#: From here on a float32 has no fraction, so adding this rounds a number into its lowest byte.
#: That is several times as fast as PyTorch's conversion of floats to bytes.
_WHOLE = 2.0**23

#: They work in place: a second array of the widest states would push the first out of the cache.
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": torch.ops.aten.gelu_,
    "gelu_new": partial(torch.ops.aten.gelu_, approximate="tanh"),
    "relu": torch.relu_,
}


class Int8Failure(RuntimeError):
    """oneDNN's operations are no public part of PyTorch, so any release may change them."""

    def warn(self) -> None:
        warnings.warn(f"int8 fails in this PyTorch, so fp32 is used: {self}", stacklevel=1)


def _onednn(operation: str, *arguments: Any) -> Any:
    try:
        return getattr(torch.ops.onednn, operation)(*arguments)
    except Exception as error:
        raise Int8Failure(f"{operation}: {error}".split("\n")[0]) from error


def _weight_steps(weight: Tensor) -> Tensor:
    """The finest step for each row at which no sum can overflow.

    Without VNNI, the products of two neighbouring weights are added in 16 bits. Inputs run from 0
    to 255, so the two may add up to 128, of which rounding can take one. All processors get these
    steps, so that they are equally accurate.
    """
    pairs = pad(weight, (0, weight.shape[1] % 2))
    sums = pairs[:, ::2] + pairs[:, 1::2]
    return torch.maximum(weight.abs().amax(1), sums.abs().amax(1)).clamp(min=1e-20) / 127


def _packed(rounded: Tensor) -> Tensor:
    return _onednn("qlinear_prepack", rounded, [_USUAL_ROWS, rounded.shape[1]])


class Int8Linear:
    """Each row of the inputs has its own scale, so that it never depends on another."""

    #: The byte that stands for an input of zero.
    zero = 128
    #: oneDNN builds and keeps a kernel for each number of rows.
    row_multiple = 16

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        n_out, n_in = weight.shape
        self.steps = _weight_steps(weight)
        self.rounded = (weight / self.steps[:, None]).round_().to(torch.int8)
        self.packed = _packed(self.rounded)
        self.zeros = weight.new_zeros(n_out, dtype=torch.long)
        self.bias = bias
        # A whole row of it, since PyTorch vectorizes an operation with one scalar at most.
        self.offset = weight.new_full((n_in,), _WHOLE + self.zero)

    def export(self, prefix: str) -> dict[str, Tensor]:
        """What `restore` needs. It works once, since it frees the weights that are not packed."""
        tensors = {prefix + name: t for name, t in vars(self).items() if name != "packed"}
        del self.rounded
        return tensors

    @classmethod
    def restore(cls, tensors: dict[str, Tensor], prefix: str) -> Self:
        own = {
            name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)
        }
        linear = cls.__new__(cls)
        linear.packed = _packed(own.pop("rounded"))
        vars(linear).update({name: t.clone() for name, t in own.items()})  # to let go of the file
        return linear

    def __call__(self, inputs: Tensor) -> Tensor:
        """(rows, in) -> (rows, out). It overwrites the inputs."""
        count, steps = len(inputs), self.input_steps(inputs).clamp_(min=1e-20)
        torch.addcmul(self.offset, inputs, steps.reciprocal(), out=inputs)
        values = inputs.new_empty(
            count + -count % self.row_multiple, inputs.shape[1], dtype=torch.uint8
        )
        values[:count] = inputs.view(torch.int32)
        operands = values, 1.0, self.zero, self.packed, self.steps, self.zeros
        output: tuple[Any, ...] = 1.0, 0, torch.float32, "none", [], ""
        products = _onednn("qlinear_pointwise", *operands, None, *output)[:count]
        return torch.addcmul(self.bias, products, steps, out=products)

    def input_steps(self, inputs: Tensor) -> Tensor:  # -> (rows, 1)
        return torch.maximum(inputs.amax(1, keepdim=True), -inputs.amin(1, keepdim=True)) / 127


class SmoothedLinear(Int8Linear):
    """For inputs like `sample`, in which a few channels are far larger than the others.

    Those would use up a row's range, so each channel is centred and scaled first, in a copy.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        # In float64, so that the order of a sum cannot reach the digits that are kept.
        precise = weight.double()
        spread, centre = torch.std_mean(sample.double(), dim=0)
        reach = precise.square().mean(0).sqrt()
        spread, reach = (sizes + sizes.median() * 0.01 + 1e-12 for sizes in (spread, reach))
        scale = spread**_SMOOTHING / reach ** (1 - _SMOOTHING)
        super().__init__(weight * scale.float(), (bias + precise @ centre).float())
        self.factor, self.shift = (1 / scale).float(), (-centre / scale).float()

    def __call__(self, inputs: Tensor) -> Tensor:
        return super().__call__(torch.addcmul(self.shift, inputs, self.factor))


class BoundedLinear(Int8Linear):
    """For the outputs of `ACTIVATIONS`, which never fall far below zero."""

    _FLOOR = -0.171
    zero = 16

    def input_steps(self, inputs: Tensor) -> Tensor:
        steps = inputs.amax(1, keepdim=True) / (255 - self.zero)
        return steps.clamp_(min=-self._FLOOR / self.zero)
