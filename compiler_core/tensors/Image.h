#pragma once

#include "compiler_core/records/Inputs.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// By its extension.
bool isImageFile(llvm::StringRef path);

/// A PNG or JPEG picture, turned upright, as a batch of one with the type, rank and channels of
/// `spec`. One channel is the picture's brightness. A size that `spec` leaves open is the
/// picture's.
llvm::Expected<records::Tensor> readImage(llvm::StringRef path, const records::TensorSpec &spec,
                                          const records::ImageSettings &settings);

} // namespace stairwell
