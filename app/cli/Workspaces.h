#pragma once

#include "app/cli/Arguments.h"
#include "compiler_core/records/Workspace.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

/// What a command works on: the file with the options or, if the file is a workspace, what that
/// holds with the options laid over it. The inputs of runs are in the recipe. Its own `inputs` are
/// those that came from a workspace.
llvm::Expected<records::Workspace> workspaceOf(const Arguments &arguments, bool isSecond,
                                               Session &session);

llvm::Error writeWorkspace(const records::Workspace &workspace, const std::string &path);

} // namespace stairwell
