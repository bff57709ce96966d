#pragma once

#include "mlir/IR/BuiltinAttributes.h"

#include <mutex>

namespace stairwell {

/// Constants of more bytes than this are resource blobs: elided in views, kept out of snapshots
/// and bound by address in the JIT.
inline constexpr int64_t largestInlineConstantBytes = 128;

/// The bytes that one element takes in a buffer or a blob. A bool takes one.
int64_t elementBytes(mlir::Type elementType);

/// A name as a bare identifier, which reads well in IR and is safe in symbol and file names.
std::string blobKey(llvm::StringRef name);

/// A constant whose row-major bytes `fill` writes. They start as zeros. A large one becomes a blob
/// whose key is `name`, made unique.
mlir::ElementsAttr makeConstant(mlir::ShapedType type, llvm::StringRef name,
                                llvm::function_ref<void(llvm::MutableArrayRef<char>)> fill);

/// The row-major bytes of a constant. A splat is written out. A blob is copied only if its elements
/// are not aligned, and not before they are asked for.
class ConstantBytes {
public:
  explicit ConstantBytes(mlir::ElementsAttr constant);
  ConstantBytes(const ConstantBytes &) = delete;
  ConstantBytes &operator=(const ConstantBytes &) = delete;

  /// False when the weights were elided from the IR.
  explicit operator bool() const { return available; }

  template <typename T = char>
  llvm::ArrayRef<T> as() const {
    return {reinterpret_cast<const T *>(alignedStart()), bytes.size() / sizeof(T)};
  }

  /// Never a copy of a blob.
  const char *unalignedStart() const { return bytes.data(); }

private:
  const char *alignedStart() const;

  mutable std::vector<char> copy;
  mutable std::once_flag aligning;
  llvm::ArrayRef<char> bytes;
  bool available = false;
  bool isAligned = true;
};

/// The key of a blob, for naming what is derived from it; "constant" for an inline constant.
llvm::StringRef constantName(mlir::ElementsAttr constant);

} // namespace stairwell
