// The steps of convert-krnl-to-llvm before its dialect conversion, in the order that they run.

#pragma once

#include "compiler_core/backend/convert_krnl_to_llvm/ModuleSymbols.h"

namespace stairwell {

/// Rewrites the ops that have no direct lowering: views with strides, vector ops of several
/// dimensions, and the like.
mlir::LogicalResult expandCompositeOps(mlir::ModuleOp module);

/// Replaces math ops that LLVM lacks, or would compute inaccurately, by calls into libm.
void callLibm(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Makes each loop nest of a long function a function of its own.
void outlineLoopNests(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Moves the body of a function with very many inputs or outputs into the entry point that calls
/// it.
void inlineWideFunction(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Moves each fixed-size memref.alloca out of its loops, where it would grow the stack.
void hoistAllocas(mlir::ModuleOp module);

/// Lowers getref, view, global, memcpy and require, and allocations if there is an entry point.
void lowerKrnlOps(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Makes kernels, and outlined loop nests, take addresses and dynamic sizes in place of memrefs.
void passBarePointers(mlir::ModuleOp module);

} // namespace stairwell
