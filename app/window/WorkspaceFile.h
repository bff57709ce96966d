#pragma once

#include "compiler_core/records/Workspace.pb.h"

#include <QStringList>

#include <variant>

namespace stairwell {

bool isWorkspacePath(const QString &path);
/// The workspace with absolute paths, or why it cannot be read.
std::variant<records::Workspace, QString> readWorkspace(const QString &path);
/// Returns why it failed, in which case the old file is whole; otherwise an empty string.
QString writeWorkspace(const QString &path, records::Workspace workspace);

/// Opening a workspace runs its pipeline, and must run nothing else. Disables the upstream passes
/// that can start a program, or use a file that an option names, and returns their names.
QStringList switchOffPassesWithEffects(records::Recipe &recipe);

} // namespace stairwell
