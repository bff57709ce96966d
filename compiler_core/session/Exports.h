#pragma once

#include "compiler_core/records/Export.pb.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/FileBatch.h"
#include "compiler_core/support/errors/Observer.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

using ModuleMaker = llvm::function_ref<llvm::Expected<OwnedModule>()>;

/// Writes a module in any format but a report or a page. For those past MLIR, it is lowered first.
llvm::Expected<records::Exported>
exportModule(ModuleMaker makeModule, const records::ExportRequest &request, Session &session);

/// MLIR text with the weights, and with locations, which hold the names of the nodes.
FileContent mlirTextOf(mlir::ModuleOp module);

} // namespace stairwell
