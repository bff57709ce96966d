#pragma once

#include "compiler_core/records/WorkspaceJson.h"

#include <QString>

#include <variant>

namespace stairwell {

/// The workspace with absolute paths, or why it cannot be read.
std::variant<records::Workspace, QString> readWorkspace(const QString &path);
/// Returns why it failed, in which case the old file is whole; otherwise an empty string.
QString writeWorkspace(const QString &path, records::Workspace workspace);

} // namespace stairwell
