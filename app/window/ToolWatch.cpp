#include "app/window/ToolWatch.h"

#include "compiler_core/support/Consent.h"
#include "views/frame/Banner.h"
#include "views/recipe/ToolDialog.h"
#include <QApplication>
#include <QClipboard>
#include <QFileInfo>

namespace stairwell {

using State = Compilation::State;

ToolWatch::ToolWatch(Workbench &workbench, QWidget *window, Banner &offer, Banner &fault)
    : QObject(window), workbench(workbench), window(window), offer(offer), fault(fault) {
  Compilation &compilation = workbench.compilation;
  QAction *choose = workbench.commands.add(Menu::Pipeline, "recipe.tool", tr("Outside T&ool…"),
                                           tr("Ctrl+Alt+U"), this, [this] { chooseTool(); });
  auto enable = [choose, &compilation] {
    choose->setEnabled(!compilation.recipe().file().empty() &&
                       compilation.opened().format() != records::Opened::DUMPS);
  };
  enable();
  connect(&compilation, &Compilation::openedChanged, this, enable);
  connect(&compilation, &Compilation::openedChanged, this, &ToolWatch::watchFiles);
  connect(&compilation, &Compilation::stateChanged, this, &ToolWatch::followState);
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    hasOffered = false;
    rebuildPause.stop();
  });

  // A linker removes the file, and takes its time over the new one.
  rebuildPause.setSingleShot(true);
  rebuildPause.setInterval(1000);
  connect(&watcher, &QFileSystemWatcher::fileChanged, &rebuildPause, qOverload<>(&QTimer::start));
  connect(&rebuildPause, &QTimer::timeout, this, [this, &compilation] {
    const bool isWhole =
        std::ranges::all_of(compilation.opened().tool_files(), [](const std::string &path) {
          const QFileInfo file(QString::fromStdString(path));
          return file.exists() &&
                 std::abs(file.lastModified().msecsTo(QDateTime::currentDateTime())) > 500;
        });
    isWhole ? compilation.resume() : rebuildPause.start();
  });
}

void ToolWatch::chooseTool(const QString &suggestion) {
  (new ToolDialog(window, workbench.compilation, workbench.workers, suggestion))->open();
}

void ToolWatch::watchFiles() {
  if (!watcher.files().empty())
    watcher.removePaths(watcher.files());
  for (const std::string &file : workbench.compilation.opened().tool_files())
    watcher.addPath(QString::fromStdString(file));
}

void ToolWatch::followState() {
  const Compilation &compilation = workbench.compilation;
  const State state = compilation.state();
  if (std::exchange(lastState, state) == state || state == State::Running)
    return;
  if (state == State::Failed)
    showFailure(compilation.diagnostics().front());
  if (!compilation.recipe().has_tool() && !compilation.recipe().has_pipeline() &&
      !std::exchange(hasOffered, true))
    offerTool();
}

bool ToolWatch::agreeTo(const std::string &program) {
  const std::optional<WriteFailure> failure = agreeForGood(program);
  if (failure)
    fault.showMessage(QString::fromStdString(failure->path + ": " + failure->cause));
  return !failure;
}

void ToolWatch::showFailure(const records::Diagnostic &error) {
  if (const std::string &program = error.unagreed_program(); !program.empty()) {
    fault.hide();
    offer.showMessage(
        tr("This would run %1 with the file's passes and flags. Agree only if you trust it.")
            .arg(QString::fromStdString(program)),
        tr("Always Allow This Program"), [this, program] {
          if (agreeTo(program))
            workbench.compilation.resume();
        });
  } else if (!error.command().empty()) {
    fault.addButton(tr("Copy the Command"), [this, command = error.command()] {
      QApplication::clipboard()->setText(QString::fromStdString(command));
      fault.show();
    });
    fault.addButton(tr("Reduce…"), [this] { workbench.commands.find("run.reduce")->trigger(); });
  } else if (error.has_op() && !workbench.compilation.stages().empty() &&
             error.stage() == workbench.compilation.stages().back().key() &&
             workbench.compilation.recipe().tool().follows_run_line()) {
    workbench.selection.setStage(workbench.compilation.stages().back().index());
  }
}

void ToolWatch::offerTool() {
  const records::Opened &opened = workbench.compilation.opened();
  const bool isForeign = opened.format() == records::Opened::FOREIGN;
  const QString name = QString::fromStdString(opened.run_line_tool());
  if (name.isEmpty()) {
    if (isForeign)
      offer.showMessage(
          opened.lacks_converter()
              ? tr("To compile StableHLO, start Stairwell with the python3 of JAX, or iree-opt, on "
                   "PATH.")
              : tr("This is another compiler's IR. Its own opt tool can run passes on it."),
          tr("Choose a Tool…"), [this] { chooseTool(); });
  } else if (isForeign && isAgreed(findProgram(opened.run_line_tool()))) {
    // Later, since the compile is still saying that it has ended.
    QTimer::singleShot(0, this, &ToolWatch::useRunLine);
  } else if (offer.message().isEmpty() || isForeign) {
    offer.showMessage(tr("This file is a test of %1.").arg(name), tr("Use Its RUN Line"),
                      [this] { useRunLine(); });
  } else {
    offer.addButton(tr("Run It in %1").arg(name), [this] { useRunLine(); });
  }
}

void ToolWatch::useRunLine() {
  const std::string &name = workbench.compilation.opened().run_line_tool();
  records::Recipe recipe = workbench.compilation.recipe();
  recipe.mutable_tool()->set_program(findProgram(name));
  recipe.mutable_tool()->set_follows_run_line(true);
  if (recipe.tool().program().empty())
    return chooseTool(QString::fromStdString(name));
  workbench.compilation.change(recipe, tr("Choose Tool"));
}

} // namespace stairwell
