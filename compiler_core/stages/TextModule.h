#pragma once

#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/records/Tool.pb.h"
#include "compiler_core/support/ir/OwnedModule.h"

namespace stairwell {

/// The module of a stage that is text.
struct TextModule {
  OwnedModule module;
  /// For each op in pre-order, its first and last line from 0; -1 for one that is not printed.
  std::vector<std::pair<int32_t, int32_t>> lines;
  /// Whether the text gave the ops locations. Otherwise they have those of the trace, if any.
  bool hasOwnLocations = false;
  /// Whether it is only what the tolerant reader found.
  bool isSketch = false;
};

/// With Stairwell's own dialects and parser, so that passes can run on it. StableHLO's ops come
/// in their generic form.
llvm::Expected<TextModule> parseStageText(llvm::StringRef text, const records::ToolTrace &trace);

/// The same where that works, and otherwise a sketch. `restore` gives the text with its weights.
TextModule readStageText(llvm::StringRef text, const records::ToolTrace &trace,
                         llvm::function_ref<std::string()> restore);

} // namespace stairwell
