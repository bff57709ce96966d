#pragma once

#include "compiler_core/support/FileBatch.h"

#include <QString>

namespace stairwell {

/// Returns why it failed, in which case the old file is whole; otherwise an empty string. `spared`
/// is as for a FileBatch.
inline QString replaceFile(const QString &path, const QByteArray &content,
                           const QString &spared = {}) {
  std::optional<WriteFailure> failure = writeWholeFile(
      path.toStdString(),
      [&](const ByteSink &sink) { sink(std::string_view(content.begin(), content.end())); },
      spared.toStdString());
  return failure ? QString::fromStdString(failure->cause) : QString();
}

} // namespace stairwell
