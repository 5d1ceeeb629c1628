"""How compiled code calls the state of any function through one integer, its handle.

A handle is the address of a table of 64-bit words: first the state's entry point, then three words
for each of its fields (an array's address and shape, or a number). Optimizers see handles alone.
So each optimizer and each function compiles once, however they are combined, and a state written
in Python joins in through a callback. This is the only file that deals in addresses.
"""

import ctypes
import functools
import struct
from array import array
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload_method

from submodsum.jit import INLINED, NO_ALLOCATION, inlined, source_digest
from submodsum.jit.pipelines import EntryCompiler

GAIN, ADD, REMOVE, ADD_GAINS_TO = range(4)
WORDS_PER_FIELD = 3
Table: TypeAlias = "array[int]"

# (handle, operation, item or number of items, weight, address of items, address of totals)
_ENTRY = types.float64(
    types.int64, types.int64, types.int64, types.float64, types.int64, types.int64
)
PythonEntry = ctypes.CFUNCTYPE(
    ctypes.c_double,
    *[ctypes.c_int64] * 3,
    ctypes.c_double,
    ctypes.POINTER(ctypes.c_int64),
    ctypes.POINTER(ctypes.c_double),
)
_WORD = ir.IntType(64)
_layouts: dict[str, Any] = {}


@intrinsic
def _enter(
    _: Any, handle: Any, operation: Any, item: Any, weight: Any, items: Any, totals: Any
) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [context.get_value_type(t) for t in _ENTRY.args])
        entry = builder.load(builder.inttoptr(arguments[0], _WORD.as_pointer()), typ=_WORD)
        return builder.call(builder.inttoptr(entry, kind.as_pointer()), arguments)

    return _ENTRY, generate


@inlined
def gain(state: int, item: int) -> float:
    """f(S + item) - f(S), for an item that is not in S."""
    return _enter(state, GAIN, item, 0.0, 0, 0)


@inlined
def add(state: int, item: int) -> None:
    _enter(state, ADD, item, 0.0, 0, 0)


@inlined
def remove(state: int, item: int) -> None:
    _enter(state, REMOVE, item, 0.0, 0, 0)


@inlined
def add_gains_to(state: int, weight: float, items: np.ndarray, totals: np.ndarray) -> None:
    """totals[k] += weight * gain(items[k]), for contiguous int64 items and float64 totals."""
    _enter(state, ADD_GAINS_TO, len(items), weight, items.ctypes.data, totals.ctypes.data)


def _add_each_gain_to(self: Any, weight: float, items: np.ndarray, totals: np.ndarray) -> None:
    for k in range(len(items)):
        totals[k] += weight * self.gain(items[k])


def _compile_method(name: str, choose: Callable[..., Any]) -> None:
    """Teach numba a method of named tuples, which it otherwise treats as plain data."""
    overload_method(types.BaseNamedTuple, name, jit_options=INLINED, strict=False)(choose)


_compile_method("gain", lambda self, item: getattr(self.instance_class, "gain", None))
_compile_method("add", lambda self, item: getattr(self.instance_class, "add", None))
_compile_method("remove", lambda self, item: getattr(self.instance_class, "remove", None))
_compile_method(
    "add_gains_to",
    lambda self, weight, items, totals: getattr(
        self.instance_class, "add_gains_to", _add_each_gain_to
    ),
)


def _view(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """Generate a contiguous vector or matrix over memory that it does not own."""
    view = context.make_array(kind)(context, builder)
    size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = [builder.mul(size, columns) for columns in shape[1:]] + [size]
    data = builder.inttoptr(address, view.data.type)
    context.populate_array(
        view, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return view._getvalue()


@intrinsic
def _vector_at(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    kind = dtype.dtype[::1]

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _view(context, builder, kind, arguments[0], [arguments[1]])

    return kind(types.int64, types.int64, dtype), generate


@intrinsic(prefer_literal=True)
def _fields_at(_: Any, handle: Any, layout_name: Any) -> Any:
    layout = _layouts[layout_name.literal_value]

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        table = builder.inttoptr(arguments[0], _WORD.as_pointer())
        fields = []
        for k, kind in enumerate(layout):
            offsets = range(1 + WORDS_PER_FIELD * k, 1 + WORDS_PER_FIELD * (k + 1))
            first, *sizes = (builder.load(builder.gep(table, [_WORD(i)])) for i in offsets)
            if isinstance(kind, types.Array):
                fields.append(_view(context, builder, kind, first, sizes[: kind.ndim]))
            else:
                fields.append(builder.bitcast(first, context.get_value_type(kind)))
        return context.make_tuple(builder, layout, fields)

    return layout(types.int64, layout_name), generate


@functools.cache
def _entry_point(state_class: type, kinds: tuple[tuple[str, int], ...]) -> Any:
    """The compiled methods of a state class, for fields of these dtypes and dimensions."""
    # A state from elsewhere may have no source file by which to tell stale machine code.
    is_ours = state_class.__module__.startswith("submodsum.")
    own_source = source_digest(state_class.__module__) if is_ours else f"{id(state_class):x}"
    sources = own_source + source_digest(__name__)
    fields = "".join(f"{dtype}{ndim}" for dtype, ndim in kinds)
    name = f"{state_class.__name__}_{sources}_{fields}"
    scalars = [(numba.from_dtype(np.dtype(dtype)), ndim) for dtype, ndim in kinds]
    _layouts[name] = types.BaseTuple.from_types(
        [types.Array(scalar, ndim, "C") if ndim else scalar for scalar, ndim in scalars],
        state_class,
    )

    def entry(
        handle: int, operation: int, item: int, weight: float, items: int, totals: int
    ) -> float:
        state = _fields_at(handle, name)
        if operation == GAIN:
            return state.gain(item)
        if operation == ADD:
            state.add(item)
        elif operation == REMOVE:
            state.remove(item)
        else:
            batch, sums = _vector_at(items, item, np.int64), _vector_at(totals, item, np.float64)
            state.add_gains_to(weight, batch, sums)
        return 0.0

    entry.__qualname__ = name
    options = NO_ALLOCATION | {"pipeline_class": EntryCompiler}
    try:
        return numba.cfunc(_ENTRY, cache=is_ours, **options)(entry)
    except RuntimeError:  # no folder is writable
        return numba.cfunc(_ENTRY, **options)(entry)


def table_of_fields(fields: tuple[Any, ...]) -> Table:
    """The table of a compiled state. It is valid for as long as the caller keeps `fields` alive."""
    words: list[int] = []
    kinds = []
    for field in fields:
        if isinstance(field, np.ndarray):
            if not (field.flags.c_contiguous and 1 <= field.ndim < WORDS_PER_FIELD):
                raise TypeError(f"{type(fields).__name__} needs contiguous vectors or matrices")
            words += field.ctypes.data, len(field), field.shape[-1]
            kinds.append((field.dtype.char, field.ndim))
        elif isinstance(field, float):
            words += *struct.unpack("q", struct.pack("d", field)), 0, 0
            kinds.append(("d", 0))
        else:
            words += field, 0, 0
            kinds.append(("q", 0))
    return array("q", [_entry_point(type(fields), tuple(kinds)).address, *words])


def table_of_callback(entry: Any) -> Table:
    """The table of a `PythonEntry`, which the caller keeps alive."""
    return array("q", [ctypes.cast(entry, ctypes.c_void_p).value or 0])
