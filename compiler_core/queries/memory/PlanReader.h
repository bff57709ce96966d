#pragma once

#include "compiler_core/memory/pooling/SizeEvaluator.h"
#include "compiler_core/records/MemoryPlan.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// The function that holds a module's buffers, or else its first public one. Null if there is none.
mlir::func::FuncOp functionWithBuffers(mlir::ModuleOp module);

/// The intermediate buffers of a function as its IR has them, at the chosen sizes. `nameOf` names a
/// value that came from no ONNX node.
llvm::Expected<records::MemoryPlan>
readMemoryPlan(mlir::func::FuncOp function, const OpIds &ids, const pooling::SizeChoice &sizes,
               llvm::function_ref<std::string(mlir::Value)> nameOf);

} // namespace stairwell
