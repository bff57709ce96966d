#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"

#include "mlir/IR/PatternMatch.h"

namespace stairwell::kernel {

/// Those in `scope`, in program order.
llvm::SmallVector<FormulaOp> formulasIn(mlir::Operation *scope);

/// Offers each formula to the patterns, from the first to the last.
void applyInOrder(llvm::ArrayRef<FormulaOp> formulas, mlir::RewritePatternSet patterns);

/// What a front end's op is to fusion. A view has the elements of its first operand, in their
/// order.
enum class Role { Computes, Views, Neither };
using Roles = llvm::function_ref<Role(mlir::Operation *)>;

/// Makes fewer kernels of the formulas in `scope`. Only those of one block are joined.
void fuseKernels(mlir::Operation *scope, Roles roleOf);

/// The last step of that alone: each of `producers` moves into its one reader, where that pays.
void fuseProducers(llvm::ArrayRef<FormulaOp> producers);

/// Where one op of a kernel rounds to 16 bits with `contract` and the next widens, neither happens.
void keepWideBetweenOps(mlir::Operation *scope);

/// Gives a remark for each two ops of which one reads what the other computes, also through views.
void explainBoundaries(mlir::Operation *scope, Roles roleOf);

} // namespace stairwell::kernel
