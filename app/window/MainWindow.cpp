#include "app/window/MainWindow.h"

#include "app/window/CompileStatus.h"
#include "app/window/Docks.h"
#include "app/window/Document.h"
#include "app/window/FocusControls.h"
#include "app/window/Languages.h"
#include "app/window/Menus.h"
#include "views/export/ExportDialog.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/ir/IrView.h"
#include "views/pipeline/PipelineView.h"
#include "views/pipeline/Steps.h"
#include "views/recipe/RecipeControls.h"
#include "views/start/StartPage.h"

#include "app/window/Recorder.h"
#include "app/window/ToolWatch.h"
#include <QApplication>
#include <QCloseEvent>
#include <QDir>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

namespace stairwell {
namespace {

constexpr const char *geometrySetting = "window/geometry";
constexpr const char *darkSetting = "window/dark";

/// With its folder, since so many files are called model.onnx. Hubs add one more, called onnx.
QString titleOf(const QString &path) {
  const QFileInfo file(path);
  QDir folder = file.dir();
  if (folder.dirName() == file.suffix())
    folder.cdUp();
  return path.isEmpty() || folder.dirName().isEmpty() || folder.dirName() == file.completeBaseName()
             ? file.fileName()
             : folder.dirName() + '/' + file.fileName();
}

QString droppedFile(const QDropEvent &event) {
  return event.mimeData()->urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow(const QString &program, const QStringList &workerOptions)
    : pool(QStringList{program, "--worker"} + workerOptions), shared(pool) {
  bool isDesktopDark = QApplication::palette().window().color().lightness() < 128;
  Theme::instance().setDark(QSettings().value(darkSetting, isDesktopDark).toBool());
  setWindowIcon(QIcon(":/icons/stairwell.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  // Before any view hears of it, and asks for something in the new store.
  connect(&shared.compilation, &Compilation::fileChanged, &pool, &WorkerPool::startAfresh);

  auto *offer = new Banner("offer", Banner::Tone::Offer);
  auto *fault = new Banner("fault", Banner::Tone::Fault);
  addHistoryCommands();
  auto *focusControls = new FocusControls(shared, *offer, this);
  docks = new Docks(shared);
  startPage = new StartPage(QDir::cleanPath(program + "/../../share/stairwell/samples"));
  pages = new QStackedWidget;
  pages->addWidget(startPage);
  pages->addWidget(docks);
  setCentralWidget(new QWidget);
  stack(centralWidget(), {offer, fault, pages})->setStretchFactor(pages, 1);

  openDocument =
      std::make_unique<Document>(shared, this, docks->irView().editPage(), *offer, *fault);
  auto *recipeControls =
      new RecipeControls(shared, this, [this] { return openDocument->fileForScripts(); });
  new CompileStatus(shared, *statusBar(), *offer, *fault);
  new ToolWatch(shared, this, *offer, *fault);
  recorder = std::make_unique<Recorder>(
      shared, this, QFileInfo(program).dir().filePath("stairwell-cli"), *openDocument, *fault);
  addApplicationCommands();
  addMenus(*this, shared.commands, *openDocument);
  toolBar = addMainToolBar(*this, shared.commands, *recipeControls, *focusControls);

  connect(startPage, &StartPage::fileChosen, openDocument.get(), &Document::open);
  connect(startPage, &StartPage::wantsToBrowse, openDocument.get(), &Document::browse);
  connect(openDocument.get(), &Document::changed, this, &MainWindow::showDocument);
  connect(&shared.compilation, &Compilation::stagesChanged, this, &MainWindow::seekStage);
  connect(this, &MainWindow::stageNotFound, offer,
          [offer](const QString &message) { offer->showMessage(message); });

  if (!restoreGeometry(QSettings().value(geometrySetting).toByteArray()))
    resize(screen()->availableSize().boundedTo({1760, 1040}));
  Q_EMIT openDocument->changed();
}

MainWindow::~MainWindow() {
  // The views use members of this class, which would be gone before QObject deleted them.
  hide();
  shared.compilation.disconnect();
  shared.selection.disconnect();
  shared.focus.disconnect();
  recorder.reset();
  openDocument.reset();
  qDeleteAll(findChildren<QDialog *>(Qt::FindDirectChildrenOnly));
  delete centralWidget();
}

void MainWindow::addHistoryCommands() {
  Commands &commands = shared.commands;
  QUndoStack *changes = &shared.compilation.undoStack();
  QAction *undo = commands.add(Menu::Edit, "edit.undo", tr("&Undo"), tr("Ctrl+Z"), this,
                               [changes] { changes->undo(); });
  QAction *redo = commands.add(Menu::Edit, "edit.redo", tr("&Redo"), tr("Ctrl+Shift+Z"), this,
                               [changes] { changes->redo(); });
  commands.addSeparator(Menu::Edit);
  Selection *selection = &shared.selection;
  QAction *back = commands.add(Menu::Go, "go.back", tr("&Back"), tr("Alt+Left"), this,
                               [selection] { selection->goBack(); });
  QAction *forward = commands.add(Menu::Go, "go.forward", tr("&Forward"), tr("Alt+Right"), this,
                                  [selection] { selection->goForward(); });
  commands.add(Menu::Go, "go.deselect", tr("Select Nothing"), tr("Shift+Esc"), this,
               [selection] { selection->pickOps({}); });
  commands.addSeparator(Menu::Go);
  for (QAction *action : {undo, redo, back, forward})
    action->setIcon(Theme::icon(action->objectName().section('.', 1)));

  auto update = [=] {
    undo->setEnabled(changes->canUndo());
    undo->setText(tr("&Undo %1").arg(changes->undoText()).trimmed());
    redo->setEnabled(changes->canRedo());
    redo->setText(tr("&Redo %1").arg(changes->redoText()).trimmed());
    back->setEnabled(selection->canGoBack());
    forward->setEnabled(selection->canGoForward());
  };
  connect(changes, &QUndoStack::indexChanged, selection, update);
  connect(selection, &Selection::stageChanged, selection, update);
  connect(selection, &Selection::pickChanged, selection, update);
  update();
}

void MainWindow::addApplicationCommands() {
  Commands &commands = shared.commands;
  commands.addSeparator(Menu::File);
  QAction *exportAction =
      commands.add(Menu::File, "file.export", tr("&Export…"), tr("Ctrl+Shift+E"), this, [this] {
        shared.withTypingApplied([this] {
          auto *dialog = new ExportDialog(this, shared);
          connect(dialog, &ExportDialog::exported, this, [this](const QStringList &files) {
            statusBar()->showMessage(tr("Wrote %1").arg(files.mid(0, 2).join(", ")), 15000);
          });
          dialog->open();
        });
      });
  exportAction->setIcon(Theme::icon("export"));
  exportAction->setEnabled(false);
  connect(&shared.compilation, &Compilation::stagesChanged, this, [this, exportAction] {
    exportAction->setEnabled(shared.compilation.lastMlirStage() != nullptr);
  });
  commands.addSeparator(Menu::File);
  commands.add(Menu::File, "file.quit", tr("&Quit"), tr("Ctrl+Q"), this, [this] { close(); });

  QAction *dark =
      commands.add(Menu::View, "view.dark", tr("&Dark Theme"), tr("Ctrl+Shift+N"), this, [] {
        Theme::instance().setDark(!Theme::instance().isDark());
        QSettings().setValue(darkSetting, Theme::instance().isDark());
      });
  dark->setIcon(Theme::icon("theme"));
  dark->setCheckable(true);
  dark->setChecked(Theme::instance().isDark());
  commands.add(Menu::View, "view.language", tr("&Language…"), tr("Ctrl+Shift+F1"), this, [this] {
    Languages::choose(
        this, [this](const QString &hint) { findChild<Banner *>("offer")->showMessage(hint); });
  });

  commands.add(Menu::Help, "help.commands", tr("&Commands…"), tr("Ctrl+Shift+P"), this,
               [this] { showCommandPalette(*this, shared.commands); });
  commands.add(Menu::Help, "help.about", tr("&About Stairwell"), tr("Shift+F1"), this, [this] {
    QMessageBox::about(this, tr("About Stairwell"),
                       tr("Stairwell %1\n\nA workbench for an MLIR compiler of ONNX models.\n"
                          "Licensed under Apache-2.0.")
                           .arg(QApplication::applicationVersion()));
  });
}

void MainWindow::showDocument() {
  const QString name = titleOf(openDocument->path());
  setWindowTitle(name.isEmpty()
                     ? tr("Stairwell") + "[*]"
                     : tr("%1[*] — Stairwell").arg(QString(name).replace("[*]", "[*][*]")));
  setWindowModified(openDocument->isModified());
  toolBar->setVisible(!name.isEmpty());
  if (name.isEmpty()) {
    startPage->setRecentFiles(Document::recentFiles());
    pages->setCurrentWidget(startPage);
  } else if (pages->currentWidget() != docks) {
    pages->setCurrentWidget(docks);
    docks->irView().setFocus();
  }
}

void MainWindow::goTo(const QString &stage, const QString &node, int rewrite, bool focuses) {
  focusesOnNode = focuses;
  soughtRewrite = rewrite;
  soughtStage = stage;
  soughtNode = node;
  seekStage();
}

void MainWindow::seekStage() {
  if (!soughtNode.isEmpty() && !shared.compilation.stages().empty()) {
    shared.selection.pickNode(std::exchange(soughtNode, {}));
    if (std::exchange(focusesOnNode, false))
      shared.focus.narrow();
  }
  if (soughtStage.isEmpty())
    return;
  if (int index = shared.compilation.findStage(soughtStage); index >= 0) {
    soughtStage.clear();
    shared.selection.setStage(index);
    if (soughtRewrite > 0)
      findChild<PipelineView *>()->openPass().open(index, soughtRewrite);
  } else if (shared.compilation.state() != Compilation::State::Running) {
    Q_EMIT stageNotFound(tr("There is no stage %1.").arg(std::exchange(soughtStage, {})));
  }
}

bool MainWindow::isSettled() const {
  return pool.isIdle() && !docks->isBusy() &&
         std::ranges::none_of(findChildren<View *>(), &View::isBusy);
}

void MainWindow::closeEvent(QCloseEvent *event) {
  event->setAccepted(openDocument->mayClose());
  if (!event->isAccepted())
    return;
  QSettings().setValue(geometrySetting, saveGeometry());
  docks->saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!droppedFile(*event).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) {
  // Later, since a question about unsaved work would hold up the program that the file came from.
  QTimer::singleShot(0, this, [this, path = droppedFile(*event)] { openDocument->open(path); });
}

} // namespace stairwell
