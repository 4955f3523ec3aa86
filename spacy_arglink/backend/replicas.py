"""One run in several processes, whose weights are averaged every few steps (local SGD).

Threads share only the large products of a step, so a process for each core is faster.
"""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from multiprocessing.connection import Connection

import torch
from thinc.api import get_torch_default_device
from torch import Tensor

from ..errors import ArglinkError

#: The steps of each process between two averages. With fewer, they wait more for each other.
STEPS_APART = 6

Losses = dict[str, float]
#: Takes these steps of the run, one each time that it is asked for their losses.
TakeSteps = Callable[[Sequence[int]], Iterator[Losses]]


def check_processes(processes: int) -> None:
    if processes < 1:
        raise ArglinkError(f"--processes must be 1 or more, not {processes}.")
    if processes > 1 and "fork" not in multiprocessing.get_all_start_methods():
        raise ArglinkError("--processes needs a system that can fork, such as Linux.")
    if processes > 1 and get_torch_default_device().type != "cpu":
        raise ArglinkError("--processes is for a CPU. Leave it out on a GPU.")


def plan_rounds(steps: range, processes: int, eval_frequency: int) -> list[range]:
    """The steps between one average and the next. Each evaluation gets averaged weights."""
    rounds, start = [], steps.start
    while start < steps.stop:
        evaluation = start - start % eval_frequency + eval_frequency
        rounds.append(range(start, min(start + STEPS_APART * processes, evaluation, steps.stop)))
        start = rounds[-1].stop
    return rounds


def train_replicas(
    take_steps: TakeSteps, weights: list[Tensor], rounds: list[range], processes: int
) -> Iterator[list[Losses]]:
    """Each round's losses, once `weights` are the average. Each process has its own optimizer."""
    table = torch.empty(processes, sum(w.numel() for w in weights)).share_memory_()
    threads, context = torch.get_num_threads(), multiprocessing.get_context("fork")

    def own_rounds(rank: int) -> Iterator[list[Losses]]:
        shares = [steps[rank::processes] for steps in rounds]
        losses = take_steps([step for share in shares for step in share])
        for share in shares:
            torch.set_num_threads(max(threads // processes, 1))
            try:
                done = list(islice(losses, len(share)))
            finally:
                torch.set_num_threads(threads)
            torch.cat([w.detach().flatten() for w in weights], out=table[rank])
            yield done

    def follow(rank: int, leader: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for inherited in followers:  # or this process would not notice the leader's end
            inherited.close()
        with suppress(EOFError, ConnectionError):
            try:
                for losses in own_rounds(rank):
                    leader.send(losses)
                    leader.recv()
                    _fill(weights, average)
            except ArglinkError as error:
                leader.send(error)

    average = torch.empty_like(table[0]).share_memory_()
    followers: list[Connection] = []
    with ExitStack() as stack:
        for rank in range(1, processes):
            here, there = context.Pipe()
            followers.append(stack.enter_context(here))
            process = context.Process(target=follow, args=(rank, there), daemon=True)
            process.start()
            there.close()
            stack.callback(process.join)
            stack.callback(process.terminate)
        for steps, losses in zip(rounds, own_rounds(0), strict=True):
            for follower in followers:
                losses += _receive(follower)
            torch.mean(table[: len(steps)], dim=0, out=average)  # a short round leaves some idle
            for follower in followers:
                follower.send(None)
            _fill(weights, average)
            yield losses


def _receive(follower: Connection) -> list[Losses]:
    try:
        answer = follower.recv()
    except (EOFError, ConnectionError):
        raise ArglinkError(
            "A training process has died, perhaps for lack of memory. Run the command again to "
            "resume, if need be with fewer --processes."
        ) from None
    if isinstance(answer, ArglinkError):
        raise answer
    return answer


@torch.no_grad()
def _fill(weights: list[Tensor], flat: Tensor) -> None:
    for tensor, values in zip(weights, flat.split([w.numel() for w in weights]), strict=True):
        tensor.copy_(values.view_as(tensor))
