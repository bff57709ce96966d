#pragma once

#include "compiler_core/records/Workspace.pb.h"

#include <QLockFile>
#include <QThreadPool>

#include <optional>

namespace stairwell {

/// Keeps unsaved work in a file of this window's own, under a lock that dies with the process.
/// Such a file with no lock is what a killed application left behind.
class Recovery {
public:
  Recovery();
  ~Recovery();

  /// With none, there is nothing to lose.
  void keep(std::optional<records::Workspace> unsaved);
  /// The newest file left behind; empty if there is none.
  static QString findAbandoned();

private:
  QString path;
  QLockFile lock;
  /// One thread, so that writes keep their order.
  QThreadPool writer;
};

} // namespace stairwell
