#include "app/window/StoreFolder.h"

#include <QDir>

#include <unistd.h>

namespace stairwell {

StoreFolder::StoreFolder()
    : folder(QDir::temp().filePath("stairwell-stages-XXXXXX")), lock(folder.path() + ".lock") {
  if (folder.isValid())
    lock.tryLock();
}

// Before the lock goes, so that a folder is never without one.
StoreFolder::~StoreFolder() { folder.remove(); }

void StoreFolder::removeAbandoned() {
  for (const QFileInfo &left :
       QDir::temp().entryInfoList({"stairwell-stages-*"}, QDir::Dirs | QDir::NoSymLinks)) {
    QLockFile owner(left.filePath() + ".lock");
    owner.setStaleLockTime(0);
    // One with no lock yet is being made just now.
    if (left.ownerId() == geteuid() && QFile::exists(owner.fileName()) && owner.tryLock())
      QDir(left.filePath()).removeRecursively();
  }
}

} // namespace stairwell
