#pragma once

#include "compiler_core/records/Export.pb.h"
#include "compiler_core/support/FileBatch.h"
#include "compiler_core/support/errors/Observer.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Writes a module in any format but a report. For those past MLIR, it is lowered in place first.
llvm::Expected<records::Exported>
exportModule(mlir::ModuleOp module, const records::ExportRequest &request, Observer &observer);

/// MLIR text with the weights, and with locations, which hold the names of the nodes.
FileContent mlirTextOf(mlir::ModuleOp module);

} // namespace stairwell
