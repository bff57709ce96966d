#pragma once

#include "app/window/Recovery.h"
#include "views/frame/Workbench.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace stairwell {

class Banner;
class EditPage;

/// Opening, saving, reloading and closing, and everything that keeps the user's work from loss.
class Document : public QObject {
  Q_OBJECT

public:
  /// Its offers and complaints appear in the two banners.
  Document(Workbench &workbench, QWidget *window, EditPage &editPage, Banner &offer, Banner &fault);

  /// A model, MLIR, dumps or a workspace. It asks about unsaved work first.
  void open(const QString &path) { openWith(path, {}); }
  /// The same, with the tool and its passes of `start` for a file that is no workspace.
  void openWith(const QString &path, const records::Recipe &start);
  void browse();
  bool saveAs(const QString &path);
  /// Whether all work is saved, or the user has agreed to lose it.
  bool mayClose();
  void offerRecovery();

  bool isModified() const;
  /// The workspace if there is one, or else the file; empty with none.
  QString path() const;
  /// A workspace file that holds the work as it is: the user's if that does, or else a copy beside
  /// the settings. Empty if none can be written, which a banner says.
  QString fileForScripts();
  static QStringList recentFiles();

Q_SIGNALS:
  /// Its path, whether it is modified, or the recent files.
  void changed();

private:
  void addCommands();
  void protectFiles();
  records::Workspace workspace() const;
  bool openWorkspace(const QString &path, const QString &savedAs);
  void load(const records::Workspace &workspace, const QString &savedAs);
  bool save(bool asksForPath);
  void offerReload();
  void remember(const QString &path);

  Workbench &workbench;
  QWidget *window;
  EditPage &editPage;
  Banner &offer, &fault;
  QString workspacePath;
  /// As it was saved or opened.
  records::Workspace saved;
  /// Whether that includes what is typed in the editor.
  bool isDraftSaved = false;
  QFileSystemWatcher watcher;
  Recovery recovery;
  QTimer recoveryPause;
};

} // namespace stairwell
