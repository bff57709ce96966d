#pragma once

#include <mlir/IR/Operation.h>

namespace stairwell {

// What an op of a dialect that is not linked in seems to be. All are false of a registered op.

/// `hw.constant`, `torch.constant.int`, `vm.const.i32`, `torch.vtensor.literal`.
inline bool looksLikeConstant(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return !op->isRegistered() && op->getNumResults() == 1 && op->getNumOperands() == 0 &&
         (name.contains_insensitive(".const") || name.ends_with(".literal"));
}

inline bool looksLikeTerminator(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return !op->isRegistered() && op->getNumResults() == 0 &&
         (op->getNumSuccessors() > 0 || name.contains_insensitive("return") ||
          name.contains_insensitive("yield") || name.ends_with("output") ||
          name.ends_with("condition"));
}

/// It has a name and a body, in which nothing else has.
inline bool looksLikeFunction(mlir::Operation *op) {
  auto isNamedBody = [](mlir::Operation &each) {
    return each.getNumRegions() > 0 && !each.getRegion(0).empty() &&
           (each.getAttrOfType<mlir::StringAttr>("sym_name") ||
            each.getName().stripDialect() == "module");
  };
  return !op->isRegistered() && isNamedBody(*op) &&
         op->getAttrOfType<mlir::StringAttr>("sym_name") &&
         llvm::none_of(op->getRegion(0).getOps(), isNamedBody);
}

} // namespace stairwell
