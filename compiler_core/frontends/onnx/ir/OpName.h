#pragma once

#include "mlir/IR/Operation.h"

#include <algorithm>
#include <string_view>

namespace stairwell::onnx {

/// The name of an op of the dialect, without "onnx.". A literal that is none does not compile.
class OpName {
public:
  consteval OpName(const char *literal) : text(literal) {
    if (!std::ranges::binary_search(defined, text))
      thereIsNoSuchOp();
  }

  /// That of an op which is there already.
  static OpName of(mlir::Operation *op) { return OpName(op->getName().stripDialect(), {}); }

  /// For a name that a file gives.
  static std::optional<OpName> find(llvm::StringRef name) {
    const std::string_view *found = std::ranges::find(defined, std::string_view(name));
    return found == std::end(defined) ? std::nullopt : std::optional(OpName(*found, {}));
  }

  llvm::StringRef str() const { return text; }
  std::string withDialect() const { return "onnx." + std::string(text); }

  auto operator<=>(const OpName &) const = default;

private:
  struct Unchecked {};
  OpName(std::string_view text, Unchecked) : text(text) {}

  static void thereIsNoSuchOp();

  /// In order, from the dialect's TableGen files.
  static constexpr std::string_view defined[] = {
#include "compiler_core/frontends/onnx/ir/OpNames.inc"
  };

  std::string_view text;
};

} // namespace stairwell::onnx
