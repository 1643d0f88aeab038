"""Opens a model's ONNX file on the best device at hand."""

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Input = TypeVar("Input")
Output = TypeVar("Output")

_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
_RUN = 64


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # documents run in parallel, a process each
    # A higher level fuses Add and LayerNormalization into a kernel that is eight times slower than the two.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    if _GPU in onnxruntime.get_available_providers() and find_spec("onnx"):
        session = onnxruntime.InferenceSession(in_floats(path), options, providers=[_GPU, _CPU])
        if _GPU in session.get_providers():  # the build may have CUDA where the machine has no card
            return session
    return onnxruntime.InferenceSession(str(path), options, providers=[_CPU])


def in_floats(path: Path) -> bytes:
    """The model without its int8 products, which ONNX Runtime computes only on a CPU."""
    import onnx
    from onnx import helper, numpy_helper

    model = onnx.load(path)
    constants = {constant.name: constant for constant in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type != "DynamicQuantizeMatMul":
            nodes.append(node)
            continue
        value, weight, scale, _, bias = node.input
        whole = numpy_helper.to_array(constants[weight]) * numpy_helper.to_array(constants.pop(scale))
        constants[weight], product = numpy_helper.from_array(whole, weight), f"{node.output[0]} product"
        nodes += (
            helper.make_node("MatMul", [value, weight], [product]),
            helper.make_node("Add", [product, bias], node.output),
        )
    graph = helper.make_graph(nodes, path.stem, model.graph.input, model.graph.output, list(constants.values()))
    return helper.make_model(graph, ir_version=model.ir_version, opset_imports=model.opset_import).SerializeToString()


def in_runs(inputs: Iterable[Input], model: Callable[[Input], Output]) -> Iterator[tuple[Input, Output]]:
    """Each input with its output. A model empties the processor's caches, so the work around it is done in runs."""
    waiting = iter(inputs)
    while run := list(islice(waiting, _RUN)):
        yield from [(one, model(one)) for one in run]


def softmax(scores: Scores) -> Scores:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
