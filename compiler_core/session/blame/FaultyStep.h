#pragma once

#include "compiler_core/records/Store.pb.h"
#include "compiler_core/session/blame/Blame.h"

namespace stairwell {

/// The step of a pipeline that is at fault, and what it takes to see that again.
struct FaultyStep {
  /// Without its nodes. Its pass is empty if no step is at fault.
  records::Blame blame;
  /// Up to and including that step.
  records::Pipeline pipeline;
  /// The key of the stage that it makes; empty if it fails or crashes instead.
  std::string stage;
  std::vector<std::string> nodesOfRewrite;
  /// For a tool's pass: the tool, and the stage that it was given.
  records::Tool tool;
  records::StoredStage input;
  /// Only the expected outputs tell what is right, so no part of the model can be judged.
  bool isAgainstExpected = false;
  double tolerance = 0;
  /// In seconds; a trial that takes longer is taken to have no end.
  unsigned timeLimit = 0;
};

/// Bisects the stages of a recipe against what its input gives with the necessary passes alone.
llvm::Expected<FaultyStep> findFaultyStep(Session &session, const records::BlameRequest &request,
                                          OnStageError onTried);

} // namespace stairwell
