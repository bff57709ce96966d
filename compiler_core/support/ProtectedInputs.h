#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stairwell {

/// Names files that this process must not replace or remove, in place of those that `role` named
/// before. A folder stands for the MLIR files below it. Paths that do not exist do no harm.
void protectInputs(const std::string &role, std::vector<std::string> paths);

/// Those of all roles.
std::vector<std::string> protectedInputs();

/// The protected input that is the same file as `path`, by whatever links, other than `spared`.
std::optional<std::string> protectedInputAt(const std::string &path, const std::string &spared);

} // namespace stairwell
