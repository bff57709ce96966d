#include "app/window/Recovery.h"

#include "app/window/WorkspaceFile.h"

#include <QDir>
#include <QSettings>
#include <QUuid>

namespace stairwell {
namespace {

QDir folder() { return QFileInfo(QSettings().fileName()).dir().filePath("unsaved"); }

} // namespace

Recovery::Recovery()
    : path(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".stairwell")),
      lock(path + ".lock") {
  writer.setMaxThreadCount(1);
}

Recovery::~Recovery() {
  keep(std::nullopt);
  writer.waitForDone();
}

void Recovery::keep(std::optional<records::Workspace> unsaved) {
  writer.start([this, unsaved = std::move(unsaved)] {
    if (!unsaved)
      QFile::remove(path);
    else if (lock.isLocked() || (folder().mkpath(".") && lock.tryLock()))
      writeWorkspace(path, *unsaved);
  });
}

QString Recovery::findAbandoned() {
  for (const QFileInfo &file : folder().entryInfoList({"*.stairwell"}, QDir::Files, QDir::Time)) {
    QLockFile owner(file.filePath() + ".lock");
    owner.setStaleLockTime(0);
    if (owner.tryLock())
      return file.filePath();
  }
  return {};
}

} // namespace stairwell
