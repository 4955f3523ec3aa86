"""Linear layers in 8-bit integers, on the oneDNN kernels that PyTorch carries."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

#: Without VNNI, the sum of two products must fit 16 bits, which leaves the weights seven. All
#: processors get those, so that they are equally accurate.
_WEIGHT_STEPS = 63
#: How much of a channel's spread moves from the inputs to the weights (Xiao et al., 2023).
_SMOOTHING = 0.45
#: oneDNN builds and keeps a kernel for each number of rows.
_ROW_MULTIPLE = 16


@dataclass(frozen=True)
class Rows:
    """Inputs as bytes. Each row has its own scale, so that it never depends on another."""

    values: Tensor  # (rows, n), with spare rows after them
    zero: int
    steps: Tensor  # (rows, 1)

    @classmethod
    def of(cls, inputs: Tensor, steps: Tensor, origin: float, zero: int) -> Rows:
        steps = steps.clamp(min=1e-20)
        scale = steps.reciprocal()
        count = len(inputs)
        values = torch.empty(count + -count % _ROW_MULTIPLE, inputs.shape[1], dtype=torch.uint8)
        # The copy cuts off the fraction, so a half is added first.
        values[:count] = torch.addcmul(zero + 0.5 - origin * scale, inputs, scale, out=inputs)
        return cls(values, zero, steps)


class Int8Linear:
    """What is common to the two kinds below, which differ in how they round their inputs."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.steps = weight.abs().amax(1).clamp(min=1e-20) / _WEIGHT_STEPS
        rounded = (weight / self.steps[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = bias

    def round(self, inputs: Tensor) -> Rows:
        raise NotImplementedError

    def __call__(self, inputs: Tensor) -> Tensor:  # (rows, in) -> (rows, out)
        rows = self.round(inputs)
        weights = self.packed, self.steps, self.zeros
        products = torch.ops.onednn.qlinear_pointwise(
            rows.values, 1.0, rows.zero, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )[: len(inputs)]
        return torch.addcmul(self.bias, products, rows.steps, out=products)


class SmoothedLinear(Int8Linear):
    """For inputs like `sample`, in which a few channels are far larger than the others.

    Those would use up a row's range, so each channel is centred and scaled first.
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

    def round(self, inputs: Tensor) -> Rows:
        inputs = torch.addcmul(self.shift, inputs, self.factor)
        largest = torch.maximum(inputs.amax(1, keepdim=True), -inputs.amin(1, keepdim=True))
        return Rows.of(inputs, largest / 127, 0.0, 128)


class BoundedLinear(Int8Linear):
    """For inputs that never fall below `floor`, such as a GELU's outputs. It overwrites them."""

    def __init__(self, weight: Tensor, bias: Tensor, floor: float) -> None:
        super().__init__(weight, bias)
        # By the rounded weights, or their errors would add up over all the inputs near zero.
        rounded = (weight / self.steps[:, None]).round_()
        self.bias = bias + floor * rounded.sum(1) * self.steps
        self.floor = floor

    def round(self, inputs: Tensor) -> Rows:
        return Rows.of(inputs, (inputs.amax(1, keepdim=True) - self.floor) / 255, self.floor, 0)
