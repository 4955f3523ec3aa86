"""The `--gpu-id` option of the commands that run a model."""

from typing import Annotated

import typer

from ..errors import ArglinkError


def _activate(context: typer.Context, gpu_id: int) -> int:
    if gpu_id >= 0:
        if context.params.get("workers", 1) > 1:  # an eager option, so it is parsed by now
            raise ArglinkError("--workers is for the CPU. With --gpu-id, leave it out.")
        from ..devices import use_gpu

        use_gpu(gpu_id)
    return gpu_id


#: It takes effect when it is parsed, before the command builds a pipeline.
GpuId = Annotated[
    int, typer.Option("--gpu-id", callback=_activate, help="The GPU to run on, or -1 for the CPU.")
]
