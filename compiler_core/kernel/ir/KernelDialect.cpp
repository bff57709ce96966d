#include "compiler_core/kernel/ir/KernelOps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Interfaces/FoldInterfaces.h"

using namespace mlir;

#include "compiler_core/kernel/ir/KernelDialect.cpp.inc"
#include "compiler_core/kernel/ir/KernelInterfaces.cpp.inc"

namespace stairwell::kernel {
namespace {

/// A formula reads best with its constants in it.
struct KeepsConstants : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(Region *) const override { return true; }
};

} // namespace

void KernelDialect::initialize() {
  addScheduleAttribute();
  addOperations<
#define GET_OP_LIST
#include "compiler_core/kernel/ir/FormulaOps.cpp.inc"
      >();
  addPartOps();
  addInterfaces<KeepsConstants>();
}

} // namespace stairwell::kernel

#define GET_OP_CLASSES
#include "compiler_core/kernel/ir/FormulaOps.cpp.inc"
