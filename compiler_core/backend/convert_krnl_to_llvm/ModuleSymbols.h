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

} // namespace stairwell
