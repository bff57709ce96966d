#pragma once

#include "compiler_core/records/Workspace.pb.h"

#include <filesystem>
#include <variant>

namespace stairwell {

/// Whether a file is, by its name, a workspace.
bool isWorkspaceFile(const std::filesystem::path &file);

/// The workspace that `file` holds as `json`, with absolute paths; or why it is none.
std::variant<records::Workspace, std::string> parseWorkspace(std::string_view json,
                                                             const std::filesystem::path &file);
/// What `file` should hold, with paths relative to it. Empty if a string is not UTF-8.
std::string workspaceJson(records::Workspace workspace, const std::filesystem::path &file);

/// Opening a workspace runs its pipeline, and must run nothing else. Disables the upstream passes
/// that can start a program, or use a file that an option names, and returns their names.
std::vector<std::string> switchOffPassesWithEffects(records::Workspace &workspace);

/// The folders of ONNX test data beside a model, in order. Runs use the first unless told
/// otherwise.
std::vector<std::string> testDataBeside(const std::filesystem::path &model);

} // namespace stairwell
