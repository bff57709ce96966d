#pragma once

#include "compiler_core/session/Session.h"

namespace stairwell {

/// A stage of a recipe, and the steps that follow it.
struct Cut {
  records::Stage stage;
  records::Pipeline rest;
};

/// Compiles as many of a pipeline's steps as `stepsBefore` says.
llvm::Expected<Cut> compileToCut(const records::Recipe &recipe, Session &session,
                                 llvm::function_ref<int(const records::Pipeline &)> stepsBefore);

} // namespace stairwell
