"""Which of numba's passes run: fewer than usual for our own kernels, and one more for a user's function."""

from types import CodeType
from typing import Any

from numba.core import compiler, errors, ir, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import AnalysisPass, register_pass

# These serve array expressions, `with` and numba's own inlining, none of which a kernel uses.
_NEEDLESS = {
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
}
_SPELLED_AS_IN_PYTHON = (types.Integer, types.Boolean, types.UnicodeType, types.UnicodeCharSeq)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        needless = set(_NEEDLESS)
        if not any(isinstance(constant, CodeType) for constant in self.state.func_id.code.co_consts):
            needless.add(untyped_passes.InlineClosureLikes)
        manager.passes = [step for step in manager.passes if step[0] not in needless]
        manager.finalize()
        return [manager]


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseDifferences(AnalysisPass):  # type: ignore[misc]
    """Refuses what numba would accept and then do otherwise than Python, so that the interpreter runs it.

    Its `print` needs state that only numba's own loader sets up, and its text for a float is `<object type:float64>`.
    """

    _name = "l2s_refuse_differences"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for call, signature in state.calltypes.items():
            if isinstance(call, ir.Print):
                raise errors.TypingError("it calls print", call.loc)
            if isinstance(call, ir.Expr) and call.op == "call":
                function = getattr(state.typemap[call.func.name], "typing_key", None)
                if function is print:
                    raise errors.TypingError("it calls print", call.loc)
                if function in (str, repr):
                    for given in map(types.unliteral, signature.args):
                        if not isinstance(given, _SPELLED_AS_IN_PYTHON if function is str else types.Integer):
                            raise errors.TypingError(f"numba cannot turn a {given} into text", call.loc)
        return False


class TaskCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        manager.add_pass_after(_RefuseDifferences, typed_passes.NopythonTypeInference)
        manager.finalize()
        return [manager]
