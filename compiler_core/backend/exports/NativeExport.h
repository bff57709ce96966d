#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace stairwell {

enum class NativeFormat { LlvmIr, Assembly, Object, SharedLibrary };

/// Writes a module that has been through `convert-krnl-to-llvm`, for the target that it names, and
/// returns the files written. An object or a library holds the weights and the C interface, and has
/// a header beside it. LLVM IR and assembly only declare the weights.
llvm::Expected<std::vector<std::string>> exportNative(mlir::ModuleOp module, NativeFormat format,
                                                      llvm::StringRef path,
                                                      llvm::StringRef symbolPrefix = "");

} // namespace stairwell
