#pragma once

#include "views/frame/Workbench.h"
#include <QFileSystemWatcher>
#include <QTimer>

namespace stairwell {

class Banner;

/// The window's dealings with an outside tool: it offers the one that a file calls for, asks before
/// any is started, offers a failure's reproducer, and compiles again when the tool is rebuilt.
class ToolWatch : public QObject {
  Q_OBJECT

public:
  /// Its messages replace those of the CompileStatus, which must be older.
  ToolWatch(Workbench &workbench, QWidget *window, Banner &offer, Banner &fault);

private:
  void chooseTool(const QString &suggestion = {});
  void followState();
  void showFailure(const records::Diagnostic &error);
  void offerTool();
  void useRunLine();
  void watchFiles();
  bool agreeTo(const std::string &program);

  Workbench &workbench;
  QWidget *window;
  Banner &offer, &fault;
  QFileSystemWatcher watcher;
  QTimer rebuildPause;
  Compilation::State lastState = Compilation::State::Closed;
  bool hasOffered = false;
};

} // namespace stairwell
