"""One encoder layer's matrix products in each library and precision: python benchmarks/products.py.

It tries torchao, onnxruntime (with onnx) and openvino where they are installed.
"""

from __future__ import annotations

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from spacy_arglink.backend.int8 import SmoothedLinear

SHAPES = [(768, 2304), (768, 768), (768, 3072), (3072, 768)]
ROWS, GROUP = 1024, 128

Product = Callable[[Tensor], Any]
Build = Callable[[Tensor, Tensor], Product]


def fp32(weight: Tensor, bias: Tensor) -> Product:
    return partial(linear, weight=weight, bias=bias)


def bf16(weight: Tensor, bias: Tensor) -> Product:
    product = fp32(weight.bfloat16(), bias.bfloat16())
    return lambda inputs: product(inputs.bfloat16())


def int8(weight: Tensor, bias: Tensor) -> Product:
    return SmoothedLinear(weight, bias, torch.randn(128, weight.shape[1]))


def torchao_by_token(weight: Tensor, bias: Tensor) -> Product:
    from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

    layer = torch.nn.Sequential(torch.nn.Linear(weight.shape[1], len(weight)))
    layer.load_state_dict({"0.weight": weight, "0.bias": bias})
    quantize_(layer, Int8DynamicActivationInt8WeightConfig())
    return layer


def onnx_by_batch(weight: Tensor, bias: Tensor) -> Product:
    steps = weight.abs().amax(1) / 63
    rounded = (weight.T / steps).round().to(torch.int8)
    zeros = torch.zeros(len(weight), dtype=torch.int8)
    return _onnx("DynamicQuantizeMatMul", [rounded, steps, zeros, bias])


def onnx_by_group(weight: Tensor, bias: Tensor) -> Product:
    groups = weight.view(len(weight), -1, GROUP)
    steps = groups.abs().amax(2) / 127
    rounded = (groups / steps[..., None] + 128).round().to(torch.uint8)
    options = {"K": weight.shape[1], "N": len(weight), "bits": 8, "block_size": GROUP}
    return _onnx("MatMulNBits", [rounded, steps, None, None, bias], accuracy_level=4, **options)


def _onnx(operator: str, constants: list[Tensor | None], **options: Any) -> Product:
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    names = ["" if value is None else f"c{i}" for i, value in enumerate(constants)]
    arrays = [(v.numpy(), n) for v, n in zip(constants, names, strict=True) if v is not None]
    node = helper.make_node(operator, ["x", *names], ["y"], domain="com.microsoft", **options)
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in "xy")
    graph = helper.make_graph([node], "g", [x], [y], [numpy_helper.from_array(*a) for a in arrays])
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = torch.get_num_threads()
    # Or the idle threads of one product would take the cores from the next.
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
    model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
    session = onnxruntime.InferenceSession(model.SerializeToString(), settings)
    return lambda inputs: session.run(None, {"x": inputs.numpy()})[0]


def openvino_by_group(weight: Tensor, bias: Tensor) -> Product:
    import openvino
    from openvino import opset13 as ops

    steps = weight.abs().amax(1, keepdim=True) / 127
    rounded, zeros = (
        ops.convert(ops.constant(values.round().to(torch.uint8).numpy()), "f32")
        for values in (weight / steps + 128, torch.full_like(steps, 128))
    )
    x = ops.parameter([-1, weight.shape[1]], openvino.Type.f32)
    weights = ops.multiply(ops.subtract(rounded, zeros), ops.constant(steps.numpy()))
    y = ops.add(ops.matmul(x, weights, False, True), ops.constant(bias.numpy()[None]))
    options = {
        "INFERENCE_NUM_THREADS": torch.get_num_threads(),
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": GROUP,
    }
    model = openvino.Core().compile_model(openvino.Model([y], [x]), "CPU", options)
    return lambda inputs: model(inputs.numpy(), share_inputs=True)[0]


@torch.no_grad()
def measure(build: Build) -> tuple[float, bool]:
    """Operations a second, and whether a row's result is the same beside a much larger row."""
    spent = 0.0
    for n_in, n_out in SHAPES:
        product = build(torch.randn(n_out, n_in) * 0.03, torch.randn(n_out))
        inputs = torch.randn(ROWS, n_in)
        first = timeit.timeit(run := partial(product, inputs), number=1)
        spent += min([first, *timeit.repeat(run, number=1, repeat=20 if first < 0.2 else 1)])
    before = torch.as_tensor(product(inputs))[0].clone()
    inputs[1] *= 20
    alone = torch.allclose(before, torch.as_tensor(product(inputs))[0], atol=1e-3)
    return 2 * ROWS * sum(n_in * n_out for n_in, n_out in SHAPES) / spent, alone


#: What the pipeline uses for each precision.
OURS = {"fp32": fp32, "bf16": bf16, "int8": int8}

if __name__ == "__main__":
    others = torchao_by_token, onnx_by_batch, onnx_by_group, openvino_by_group
    for build in (*OURS.values(), *others):
        try:
            rate, alone = measure(build)
        except ImportError as error:
            print(f"{build.__name__}: {error}")
        else:
            note = "" if alone else ", and a row depends on its batch"
            print(f"{build.__name__}: {rate / 1e9:.0f} billion operations a second{note}")
