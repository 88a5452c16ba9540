"""Vectors of 32 or 64 floats for compiled code. LLVM maps them to the processor's registers.

`+`, `-`, `*` and `/` work on two vectors, or on a vector and then a number. Loads and stores
take a float32 array and an offset, and check no bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from cwm.worker.compiler.intrinsics import INLINE

_FLOAT, _I32, _I64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_FAST = ["contract", "nnan", "nsz", "arcp", "afn"]


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes{count}")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(_FLOAT, kind.count))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, count: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(_FLOAT, count).as_pointer())


def _loader(count: int) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, offset = args
        address = _address(context, builder, signature.args[0], array, offset, count)
        return builder.load(address, align=4)

    def typer(context: Any, array: Any, offset: Any) -> Any:
        return (Lanes(count)(array, types.int64), emit) if array.dtype == types.float32 else None

    return intrinsic(typer)


def _store(context: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, array, args[0], args[1], vector.count)
        builder.store(args[2], address, align=4)

    return (types.none(array, types.int64, vector), emit) if array.dtype == types.float32 else None


def _spread(builder: Any, number: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(_FLOAT, count)(None), number, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, count)(None))


def _arithmetic(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    def typer(context: Any, left: Any, right: Any) -> Any:
        both = isinstance(right, Lanes)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            other = args[1] if both else _spread(builder, args[1], left.count)
            return getattr(builder, instruction)(args[0], other, flags=_FAST)

        return left(left, left if both else types.float32), emit

    operation = intrinsic(typer)

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: operation(left, right)) if isinstance(left, Lanes) else None

    overload(symbol, jit_options=INLINE, strict=False)(choose)


def _call(builder: Any, name: str, result: Any, *args: Any, flags: list[str]) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    name = f"llvm.{name}.v{args[-1].type.count}f32"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, args, fastmath=flags)


def _total(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(0), *args, flags=["fast"])

    return types.float32(vector), emit


def _root(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, "sqrt", args[0].type, *args, flags=_FAST)

    return vector(vector), emit


def _above_zero(builder: Any, vector: Any) -> Any:
    return builder.fcmp_ordered(">", vector, vector.type(None))


def _positive(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.bitcast(_above_zero(builder, *args), ir.IntType(vector.count))
        return builder.zext(mask, _I64)

    return types.int64(vector), emit


def _where_positive(context: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(_above_zero(builder, args[0]), args[1], args[2])

    return test(test, test, test), emit


def _zeros_like(context: Any, vector: Any) -> Any:
    return vector(vector), lambda context, builder, signature, args: args[0].type(None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
load32, load64 = _loader(32), _loader(64)
store: Any = intrinsic(_store)
total: Any = intrinsic(_total)  # of the lanes
root: Any = intrinsic(_root)
positive: Any = intrinsic(_positive)  # a bit for each lane above zero
where_positive: Any = intrinsic(_where_positive)  # (test, then, otherwise)
zeros_like: Any = intrinsic(_zeros_like)
