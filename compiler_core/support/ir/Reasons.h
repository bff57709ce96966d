#pragma once

#include "mlir/IR/Operation.h"
#include "mlir/IR/Remarks.h"
#include "llvm/Support/SaveAndRestore.h"

// Why a pass did or did not do something, as MLIR remarks. A sentence is put together only if
// someone listens. It is in `llvm::formatv`'s syntax, and has the figures that decided.

namespace stairwell {

/// In a sentence: "784 KiB".
struct Bytes {
  double count;
};

/// What there is to say about one place. One that is made from nothing says nothing.
class Reasons {
public:
  Reasons() = default;
  /// `topic` is the remarks' category, such as "fusion". A `subject` starts each sentence.
  Reasons(mlir::Location place, llvm::StringRef topic, llvm::StringRef subject = "");

  /// While it lives, this thread gives no reasons. For what a pass only tries, on a copy.
  class Silence {
  public:
    Silence();

  private:
    llvm::SaveAndRestore<bool> wasSilent;
  };

  /// Whether someone listens.
  explicit operator bool() const { return bool(place); }

  template <typename... Figures>
  void chose(const char *reason, const Figures &...figures) const {
    if (place)
      say(mlir::remark::passed, llvm::formatv(reason, figures...));
  }
  template <typename... Figures>
  void declined(const char *reason, const Figures &...figures) const {
    if (place)
      say(mlir::remark::missed, llvm::formatv(reason, figures...));
  }

private:
  using Emit = mlir::remark::detail::InFlightRemark (*)(mlir::Location, mlir::remark::RemarkOpts);

  void say(Emit emit, std::string sentence) const;

  mlir::LocationAttr place;
  llvm::StringRef topic, subject;
};

/// What a pattern returns when it declines for a reason that a user would want.
template <typename... Figures>
mlir::LogicalResult decline(mlir::Operation *op, llvm::StringRef topic, const char *reason,
                            const Figures &...figures) {
  Reasons(op->getLoc(), topic).declined(reason, figures...);
  return mlir::failure();
}

/// "784 KiB", or the shape if that is dynamic.
std::string sizeInWords(mlir::Type shaped);

} // namespace stairwell

template <>
struct llvm::format_provider<stairwell::Bytes> {
  static void format(const stairwell::Bytes &bytes, raw_ostream &stream, StringRef style);
};
