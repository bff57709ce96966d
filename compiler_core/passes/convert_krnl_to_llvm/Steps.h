// The steps of convert-krnl-to-llvm before its dialect conversion, in the order that they run.

#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::LLVM {
class LLVMFuncOp;
} // namespace mlir::LLVM

namespace stairwell {

/// Adds symbols to a module, in constant time for each.
class ModuleSymbols {
public:
  explicit ModuleSymbols(mlir::ModuleOp module) : table(module) {}

  /// `name`, or `name` with a number if that is taken.
  std::string freshName(const llvm::Twine &name);

  /// Puts a new op, named by `freshName`, before `place`; by default first in the module.
  void add(mlir::Operation *symbol, mlir::Operation *place = nullptr);

  /// Calls a C function, which is declared on first use. `result` is null for void.
  mlir::Value call(mlir::OpBuilder &builder, mlir::Location loc, llvm::StringRef name,
                   mlir::Type result, mlir::ValueRange arguments,
                   llvm::function_ref<void(mlir::LLVM::LLVMFuncOp)> describe = nullptr);

  mlir::SymbolTable table;

private:
  llvm::StringMap<unsigned> lastNumbers;
};

/// Rewrites the ops that have no direct lowering: views with strides, vector ops of several
/// dimensions, and the like.
mlir::LogicalResult expandCompositeOps(mlir::ModuleOp module);

/// Replaces math ops that LLVM lacks, or would compute inaccurately, by calls into libm.
void callLibm(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Makes each loop nest of a long function a function of its own.
void outlineLoopNests(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Moves each fixed-size memref.alloca out of its loops, where it would grow the stack.
void hoistAllocas(mlir::ModuleOp module);

/// Lowers getref, view, global, memcpy and require, and allocations if there is an entry point.
void lowerKrnlOps(mlir::ModuleOp module, ModuleSymbols &symbols);

/// Makes kernels, and outlined loop nests, take addresses and dynamic sizes in place of memrefs.
void passBarePointers(mlir::ModuleOp module);

} // namespace stairwell
