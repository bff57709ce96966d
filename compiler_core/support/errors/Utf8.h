#pragma once

#include "llvm/Support/JSON.h"

namespace stairwell {

/// Records and JSON hold nothing else.
inline std::string validUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace stairwell
