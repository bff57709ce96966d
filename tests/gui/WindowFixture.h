#pragma once

#include "views/frame/View.h"

#include <QMainWindow>
#include <QTemporaryDir>

#include <memory>

namespace stairwell {

class MainWindow;

/// The real window with real workers, shown, with settings of its own. Tests run in the
/// repository's root. Each function that acts also waits until the window has settled.
class WindowFixture {
public:
  WindowFixture();
  ~WindowFixture();

  /// The path of `stairwell`.
  static QString program();
  QMainWindow &window();
  MainWindow &application() { return *mainWindow; }
  Workbench &workbench();
  /// Replaces the window with a new one that has the same settings.
  void restart(const QStringList &workerOptions = {});
  /// Likewise, with the passes of tests/plugins.
  void restartWithFaultyPasses();

  void open(const QString &path);
  /// Writes a file in a temporary folder and returns its path.
  QString write(const QString &name, const QByteArray &content);
  /// Empty if it cannot be read.
  static QByteArray contentOf(const QString &path);
  QString temporaryPath(const QString &name) const { return folder.filePath(name); }
  /// `stage` is an index, a pass's name, or NAME#2.
  void goTo(const QString &stage);
  /// Triggers the action of that name in Commands, which must be enabled.
  void trigger(const QString &action);
  /// Waits until no worker and no view in sight is busy.
  void settle();

  /// 0 while the lane has none.
  qint64 worker(Lane lane);
  /// The window's and its workers'.
  QList<qint64> processIds();
  /// A figure of /proc/ID/FILE, such as `VmSize` of `status`; 0 for a process that has ended.
  static qint64 kilobytesOf(qint64 processId, const QString &file, const QString &figure);

  /// The view of that class, brought into sight.
  template <typename ViewClass>
  ViewClass &view() {
    auto *found = window().findChild<ViewClass *>();
    Q_EMIT found->wantsAttention();
    settle();
    return *found;
  }

private:
  QTemporaryDir folder;
  std::unique_ptr<MainWindow> mainWindow;
};

} // namespace stairwell
