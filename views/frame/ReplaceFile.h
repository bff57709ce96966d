#pragma once

#include <QSaveFile>

namespace stairwell {

/// Returns why it failed, in which case the old file is whole; otherwise an empty string.
inline QString replaceFile(const QString &path, const QByteArray &content) {
  QSaveFile file(path);
  // commit() flushes too, but overlooks a full disk, and puts the short file in the old one's
  // place.
  bool isWritten = file.open(QIODevice::WriteOnly) && file.write(content) == content.size() &&
                   file.flush() && file.commit();
  return isWritten ? QString() : file.errorString();
}

} // namespace stairwell
