#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/records/Profile.pb.h"

namespace stairwell {

/// Fills in what a timed op came from, and the shapes that it works on.
void labelKernel(mlir::Operation *op, const ModelOutline &outline,
                 records::Profile::Kernel &kernel);

} // namespace stairwell
