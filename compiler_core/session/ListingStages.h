#pragma once

#include "compiler_core/engine/StageWriter.h"

namespace stairwell {

inline constexpr int listingCount = 3;

/// After the last stage in MLIR: LLVM IR, optimised LLVM IR and assembly, until `onStage` returns
/// false.
llvm::Error addListings(StageWriter &writer, Store &store,
                        llvm::function_ref<bool(const records::Stage &)> onStage);

} // namespace stairwell
