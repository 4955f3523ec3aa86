"""The `--gpu-id` option of the commands that run a model."""

from typing import Annotated

import typer

HELP = "The GPU to run on, or -1 for the CPU."


def activate(gpu_id: int) -> int:
    if gpu_id >= 0:
        from ..backend.devices import use_gpu

        use_gpu(gpu_id)
    return gpu_id


#: It takes effect when it is parsed, before the command builds a pipeline.
GpuId = Annotated[int, typer.Option("--gpu-id", callback=activate, help=HELP)]
