"""Runs StableHLO's passes with JAX's bindings. Its arguments: INPUT OUTPUT PASSES."""

import sys

from jaxlib.mlir import ir, passmanager
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import chlo, stablehlo

source, result, passes = sys.argv[1:]
registry = ir.DialectRegistry()
_jax_mlir_ext.register_dialects(registry)
with ir.Context() as context:
    context.append_dialect_registry(registry)
    context.allow_unregistered_dialects = True
    context.load_all_available_dialects()
    stablehlo.register_dialect(context)
    chlo.register_dialect(context)
    stablehlo.register_stablehlo_passes()
    try:
        with open(source, "rb") as text:
            module = ir.Module.parse(text.read())
        passmanager.PassManager.parse(f"builtin.module({passes})").run(module.operation)
    except ir.MLIRError as error:
        sys.exit(str(error))
    with open(result, "wb") as out:
        module.operation.print(
            file=out, binary=True, enable_debug_info=True, print_generic_op_form=not passes
        )
