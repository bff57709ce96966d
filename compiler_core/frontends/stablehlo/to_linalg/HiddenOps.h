#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace stairwell::stablehlo {

/// Keeps from a converter the weights, and the ops that it would refuse or make slow. Each becomes
/// a call of a function with no body, and each of its regions a function that is converted as
/// usual.
class HiddenOps {
public:
  explicit HiddenOps(mlir::ModuleOp module);

  /// Puts them back into what the converter has made of that module, once its types have no signs.
  void restoreIn(mlir::ModuleOp converted) const;

private:
  struct Hidden {
    mlir::OperationName name;
    mlir::NamedAttrList attributes;
    /// The call's other operands are the values that the regions use, and so their last arguments.
    unsigned operands;
    llvm::SmallVector<std::string, 2> regions{};
  };

  void hide(mlir::Operation *op, mlir::ModuleOp module);
  void restoreUnder(mlir::Operation *root, const mlir::SymbolTable &functions) const;

  /// By the function that is called.
  llvm::StringMap<Hidden> hidden;
};

} // namespace stairwell::stablehlo
