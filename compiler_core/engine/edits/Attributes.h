#pragma once

#include "compiler_core/records/Edit.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// The edit that gives attributes of several ops the same values.
llvm::Expected<records::Step> setAttributes(const records::SetAttributeRequest &request,
                                            StageReader &reader);

/// What the ops that `setAttributes` would change have, or may have.
llvm::Expected<records::Attributes> attributesOf(const records::AttributesRequest &request,
                                                 StageReader &reader);

/// Those of all registered dialects.
records::OpNames registeredOpNames();

} // namespace stairwell
