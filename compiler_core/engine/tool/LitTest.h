#pragma once

#include "compiler_core/engine/tool/Tool.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// What a lit test's first RUN line asks of its tool.
struct LitTest {
  /// The tool tells its passes from its other flags.
  LitTest(const MlirFile &file, llvm::StringRef path, const Tool &tool);

  /// Matches the CHECK lines of a part against a stage. The error has the line that fails, and the
  /// op at which it does.
  llvm::Error check(const MlirPart &part, const records::Stage &output, StageReader &reader) const;

  records::Pipeline passes;
  std::vector<std::string> arguments;

private:
  std::string path;
  /// Unset unless FileCheck reads the tool's output as a stage shows it.
  std::optional<std::vector<std::string>> checkFlags;
};

} // namespace stairwell
