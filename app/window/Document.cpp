#include "app/window/Document.h"

#include "app/window/WorkspaceFile.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Banner.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/ir/EditPage.h"
#include "views/pipeline/Steps.h"

#include <google/protobuf/util/message_differencer.h>

#include <QCryptographicHash>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace stairwell {
namespace {

constexpr const char *recentSetting = "recentFiles";

QString lastFolder() { return QFileInfo(Document::recentFiles().value(0, "./")).absolutePath(); }

} // namespace

Document::Document(Workbench &workbench, QWidget *window, EditPage &editPage, Banner &offer,
                   Banner &fault)
    : workbench(workbench), window(window), editPage(editPage), offer(offer), fault(fault) {
  addCommands();
  connect(&watcher, &QFileSystemWatcher::fileChanged, this, &Document::offerReload);
  connect(&workbench.compilation, &Compilation::recipeChanged, this, &Document::changed);
  connect(&workbench.compilation, &Compilation::inputsChanged, this, &Document::changed);
  for (auto change : {&Experiments::variantsChanged, &Experiments::measuresChanged})
    connect(&workbench.experiments, change, this, &Document::changed);
  connect(&workbench.compilation, &Compilation::openedChanged, this, &Document::protectFiles);
  connect(this, &Document::changed, this, &Document::protectFiles);
  connect(&workbench.compilation, &Compilation::baseFound, this,
          [this](const records::FoundBase &found) {
            if (saved.recipe().has_pipeline())
              keepBase(*saved.mutable_recipe()->mutable_pipeline(), found);
          });
  connect(&editPage, &EditPage::draftChanged, this, [this] {
    isDraftSaved = false;
    Q_EMIT changed();
  });

  recoveryPause.setSingleShot(true);
  recoveryPause.setInterval(500);
  connect(this, &Document::changed, &recoveryPause, qOverload<>(&QTimer::start));
  connect(&recoveryPause, &QTimer::timeout, this,
          [this] { recovery.keep(isModified() ? std::optional(workspace()) : std::nullopt); });
}

void Document::protectFiles() {
  const Compilation &compilation = workbench.compilation;
  std::vector<std::string> files{compilation.recipe().file(), workspacePath.toStdString()};
  std::ranges::copy(compilation.opened().data_files(), std::back_inserter(files));
  protectInputs("document", std::move(files));
}

void Document::addCommands() {
  auto add = [this](const char *name, const QString &text, const QString &keys, auto run) {
    return workbench.commands.add(Menu::File, name, text, keys, this, run);
  };
  add("file.open", tr("&Open…"), tr("Ctrl+O"), [this] { browse(); })->setIcon(Theme::icon("open"));
  add("file.openFolder", tr("Open Folder of &Dumps…"), tr("Ctrl+Shift+D"), [this] {
    open(QFileDialog::getExistingDirectory(window, tr("Open Folder of Dumps"), lastFolder()));
  });
  workbench.commands.addSeparator(Menu::File);
  QList<QAction *> needFile{
      add("file.reload", tr("Re&load"), tr("Ctrl+R"),
          [this] {
            records::Workspace before = saved;
            load(workspace(), workspacePath);
            saved = before;
            Q_EMIT changed();
          }),
      add("file.save", tr("&Save Workspace"), tr("Ctrl+S"), [this] { save(false); }),
      add("file.saveAs", tr("Save Workspace &As…"), tr("Ctrl+Shift+S"), [this] { save(true); }),
      add("file.close", tr("&Close"), tr("Ctrl+W"), [this] {
        if (mayClose())
          load({}, {});
      })};
  connect(this, &Document::changed, this, [this, needFile] {
    for (QAction *action : needFile)
      action->setEnabled(!path().isEmpty());
  });
}

void Document::browse() {
  open(QFileDialog::getOpenFileName(window, tr("Open"), lastFolder(),
                                    tr("Models, MLIR, dumps, buffers and workspaces "
                                       "(*.onnx *.mlir *.mlirbc *.log *.txt *.csv *.stairwell);;"
                                       "All files (*)")));
}

void Document::openWith(const QString &path, const records::Recipe &start) {
  if (path.isEmpty() || !mayClose())
    return;
  QString absolute = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
  if (isWorkspaceFile(path.toStdString())) {
    if (!openWorkspace(absolute, absolute))
      return;
  } else {
    records::Workspace fresh;
    *fresh.mutable_recipe() = start;
    fresh.mutable_recipe()->set_file(absolute.toStdString());
    load(fresh, {});
  }
  remember(absolute);
}

bool Document::openWorkspace(const QString &path, const QString &savedAs) {
  std::variant<records::Workspace, QString> result = readWorkspace(path);
  if (auto *problem = std::get_if<QString>(&result)) {
    fault.showMessage(tr("Cannot open %1: %2.").arg(path, *problem));
    return false;
  }
  auto &opened = std::get<records::Workspace>(result);
  QStringList switchedOff;
  for (const std::string &pass : switchOffPassesWithEffects(opened))
    switchedOff << QString::fromStdString(pass);
  load(opened, savedAs);
  if (!switchedOff.empty())
    offer.showMessage(
        tr("These passes can start programs or use files, so they are switched off: %1")
            .arg(switchedOff.join(", ")));
  return true;
}

void Document::load(const records::Workspace &workspace, const QString &savedAs) {
  offer.hide();
  fault.hide();
  saved = workspace;
  workspacePath = savedAs;
  if (!watcher.files().empty())
    watcher.removePaths(watcher.files());
  if (QString file = QString::fromStdString(workspace.recipe().file()); QFileInfo(file).isFile())
    watcher.addPath(file);
  workbench.compilation.open(workspace);
  workbench.experiments.open(workspace);
  workbench.selection.setStage(workspace.stage());
}

void Document::offerReload() {
  // Editors save by replacing the file, which ends the watch.
  QString file = QString::fromStdString(workbench.compilation.recipe().file());
  if (QFileInfo::exists(file) && watcher.files().empty())
    watcher.addPath(file);
  offer.showMessage(tr("%1 has changed on disk.").arg(QFileInfo(file).fileName()), tr("Reload"),
                    [this] { workbench.commands.find("file.reload")->trigger(); });
}

void Document::offerRecovery() {
  QString abandoned = Recovery::findAbandoned();
  if (abandoned.isEmpty())
    return;
  std::variant<records::Workspace, QString> result = readWorkspace(abandoned);
  const auto *left = std::get_if<records::Workspace>(&result);
  if (!left)
    return;
  QString name = QFileInfo(QString::fromStdString(left->recipe().file())).fileName();
  offer.showMessage(tr("Stairwell was stopped with unsaved work on %1.").arg(name), tr("Restore"),
                    [this, abandoned] {
                      if (!mayClose() || !openWorkspace(abandoned, {}))
                        return;
                      saved.Clear();
                      recovery.keep(workspace());
                      QFile::remove(abandoned);
                      Q_EMIT changed();
                    });
  offer.addButton(tr("Discard"), [this, abandoned] {
    QFile::remove(abandoned);
    offerRecovery();
  });
}

records::Workspace Document::workspace() const {
  records::Workspace result;
  *result.mutable_recipe() =
      editPage.hasDraft() ? editPage.recipeWithDraft() : workbench.compilation.recipe();
  *result.mutable_inputs() = workbench.compilation.inputs();
  *result.mutable_run() = workbench.compilation.runOptions();
  const std::vector<records::Variant> &variants = workbench.experiments.variants();
  result.mutable_variants()->Assign(variants.begin(), variants.end());
  result.set_stage(workbench.selection.stageIndex());
  return result;
}

bool Document::isModified() const {
  using google::protobuf::util::MessageDifferencer;
  const Compilation &compilation = workbench.compilation;
  const records::Recipe &recipe = compilation.recipe();
  if ((editPage.hasDraft() && !isDraftSaved) || !workbench.experiments.areSavedIn(saved))
    return true;
  // With no workspace, a choice that one click makes again is not worth a question.
  if (workspacePath.isEmpty() && (!recipe.has_pipeline() || usesRunLine(compilation)) &&
      !hasEdits(recipe.pipeline()) && !recipe.has_steering() &&
      std::ranges::none_of(recipe.set_aside(), hasEdits, &records::Recipe::SetAside::pipeline))
    return false;
  return !MessageDifferencer::Equals(saved.recipe(),
                                     editPage.hasDraft() ? editPage.recipeWithDraft() : recipe) ||
         !MessageDifferencer::Equivalent(saved.inputs(), compilation.inputs()) ||
         !MessageDifferencer::Equals(saved.run(), compilation.runOptions());
}

QString Document::path() const {
  return workspacePath.isEmpty() ? QString::fromStdString(workbench.compilation.recipe().file())
                                 : workspacePath;
}

QString Document::fileForScripts() {
  records::Workspace current = workspace();
  current.clear_variants();
  if (current.recipe().has_inputs())
    *current.mutable_inputs() = current.recipe().inputs();
  else if (!workspacePath.isEmpty() && !isModified())
    return workspacePath;
  // Named by its content, so that a command that was copied earlier goes on meaning the same.
  QByteArray hash = QCryptographicHash::hash(QByteArray::fromStdString(current.DebugString()),
                                             QCryptographicHash::Sha1);
  QDir folder(QFileInfo(QSettings().fileName()).dir().filePath("copied"));
  folder.mkpath(".");
  QString copy = folder.filePath(QString::fromLatin1(hash.toHex().left(12)) + ".stairwell");
  QString problem = writeWorkspace(copy, current);
  if (problem.isEmpty())
    return copy;
  fault.showMessage(tr("Cannot save %1: %2.").arg(copy, problem));
  return {};
}

bool Document::mayClose() {
  if (!isModified())
    return true;
  auto answer = QMessageBox::warning(
      window, tr("Unsaved Work"), tr("Save your pipeline, edits and variants as a workspace?"),
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

bool Document::save(bool asksForPath) {
  if (!asksForPath && !workspacePath.isEmpty())
    return saveAs(workspacePath);
  QFileInfo file(path());
  QFileDialog dialog(window, tr("Save Workspace"),
                     file.dir().filePath(file.completeBaseName() + ".stairwell"),
                     tr("Workspaces (*.stairwell)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("stairwell");
  return dialog.exec() == QDialog::Accepted && saveAs(dialog.selectedFiles().first());
}

bool Document::saveAs(const QString &path) {
  records::Workspace current = workspace();
  QString problem = isWorkspaceFile(path.toStdString())
                        ? writeWorkspace(path, current)
                        : tr("the name of a workspace ends in .stairwell");
  if (!problem.isEmpty()) {
    fault.showMessage(tr("Cannot save %1: %2.").arg(path, problem));
    return false;
  }
  saved = current;
  isDraftSaved = true;
  workspacePath = path;
  remember(path);
  return true;
}

QStringList Document::recentFiles() { return QSettings().value(recentSetting).toStringList(); }

void Document::remember(const QString &path) {
  constexpr int mostKept = 10;
  QStringList recent = recentFiles();
  recent.removeAll(path);
  if (QFileInfo::exists(path))
    recent.prepend(path);
  QSettings().setValue(recentSetting, recent.mid(0, mostKept));
  Q_EMIT changed();
}

} // namespace stairwell
