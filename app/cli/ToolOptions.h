#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include <llvm/Support/Error.h>
#include <optional>

namespace stairwell {

/// What the command line says of an outside tool. Naming a program there agrees to it for one run.
struct ToolOptions {
  std::string program;
  std::optional<std::string> pipeline;
  std::vector<std::string> arguments;
  int seconds = 0;
  bool followsRunLine = false;
  /// Programs to agree to for good.
  std::vector<std::string> allowed;

  /// Before any file is opened.
  llvm::Error agree() const;
  llvm::Error applyTo(records::Recipe &recipe) const;
};

} // namespace stairwell
