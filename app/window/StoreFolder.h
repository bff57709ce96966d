#pragma once

#include <QLockFile>
#include <QTemporaryDir>

namespace stairwell {

/// The temporary folder in which workers keep the stages of one file. Beside it is a lock that dies
/// with the process, by which a later start knows what a killed application left behind.
class StoreFolder {
public:
  StoreFolder();
  ~StoreFolder();

  QString path() const { return folder.path(); }

  /// It may take seconds.
  static void removeAbandoned();

private:
  QTemporaryDir folder;
  QLockFile lock;
};

} // namespace stairwell
