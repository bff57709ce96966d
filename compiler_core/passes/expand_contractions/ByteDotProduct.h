#pragma once

#include "compiler_core/dialects/krnl/Target.h"

#include "mlir/IR/Builders.h"

namespace stairwell {

/// Adds to each i32 lane of `sums` the four products of the unsigned bytes in that lane of `left`
/// and the signed ones in `right`: one instruction if the target has it, and shifts if not.
mlir::Value addByteProducts(mlir::ImplicitLocOpBuilder &builder, mlir::Value left,
                            mlir::Value right, mlir::Value sums, const krnl::Target &target);

} // namespace stairwell
