"""Runs a TFLite model: in LiteRT where that is installed, and otherwise in OpenCV, which is slower."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[Any]


class Network(Protocol):
    def __init__(self, model: bytes, inputs: Sequence[str], outputs: Sequence[str]) -> None: ...

    def run(self, *inputs: Tensor) -> list[Tensor]:
        """Images go in and come out as rows, columns and channels of float32, with no batch axis."""


@contextmanager
def _no_standard_error() -> Iterator[None]:
    """Workaround: LiteRT 2.4 announces its CPU delegate there, and Python cannot set its log level."""
    if sys.__stderr__ is None:  # a Windows program without a console
        yield
        return
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


class LiteRTNetwork:
    def __init__(self, model: bytes, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        from ai_edge_litert.interpreter import Interpreter

        with _no_standard_error():
            self._interpreter = Interpreter(model_content=model, num_threads=1)
            self._interpreter.allocate_tensors()
        ends = self._interpreter.get_input_details() + self._interpreter.get_output_details()
        indices = {tensor["name"]: tensor["index"] for tensor in ends}
        self._inputs, self._outputs = ([indices[name] for name in names] for names in (inputs, outputs))

    def run(self, *inputs: Tensor) -> list[Tensor]:
        for index, tensor in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, tensor[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class OpenCVNetwork:
    def __init__(self, model: bytes, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        self._net = cv2.dnn.readNetFromTFLite(np.frombuffer(model, np.uint8))
        self._inputs, self._outputs = inputs, outputs

    def run(self, *inputs: Tensor) -> list[Tensor]:
        for name, tensor in zip(self._inputs, inputs, strict=True):
            self._net.setInput(np.ascontiguousarray(tensor.transpose(2, 0, 1)[None]), name)  # it puts channels first
        outputs = (np.asarray(output)[0] for output in self._net.forward(self._outputs))
        return [output.transpose(1, 2, 0).copy() if output.ndim == 3 else output.copy() for output in outputs]


def best_runtime() -> type[Network]:
    return LiteRTNetwork if find_spec("ai_edge_litert") else OpenCVNetwork
