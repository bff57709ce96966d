#include "views/run/RunController.h"

#include "compiler_core/records/InputFiles.h"
#include "compiler_core/support/ProtectedInputs.h"

#include <QLocale>
#include <QTimer>

#include <google/protobuf/util/message_differencer.h>

namespace stairwell {

RunController::RunController(Compilation &compilation, Workers &workers)
    : compilation(compilation), channel(workers, Lane::Run) {
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    cancel();
    expectedFiles.clear();
  });
  for (auto changed : {&Compilation::openedChanged, &Compilation::inputsChanged})
    connect(&compilation, changed, this, &RunController::protectFiles);
  connect(&compilation, &Compilation::recipeChanged, this, [this] {
    if (channel.isBusy())
      cancel();
    else
      Q_EMIT outdated();
  });
  connect(&compilation, &Compilation::stateChanged, this, [this] {
    if (waitsForPipeline)
      runModel();
    Q_EMIT workingChanged();
  });
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    Q_EMIT statusChanged({});
    Q_EMIT failed(message);
  });
  connect(&channel, &Channel::activity, this, &RunController::statusChanged);
  connect(&channel, &Channel::finished, this, &RunController::workingChanged);
}

bool RunController::canStart() const {
  return !isWorking() && compilation.state() != Compilation::State::Closed &&
         (compilation.stages().empty() || compilation.stages().front().can_run());
}

void RunController::protectFiles() {
  std::vector<std::string> files = filesOf(inputs());
  for (const QString &file : expectedFiles)
    files.push_back(file.toStdString());
  protectInputs("run", std::move(files));
}

void RunController::chooseData(const QString &folder) {
  records::Inputs chosen = inputs();
  chosen.set_data_folder(folder.toStdString());
  chosen.clear_files();
  chosen.clear_values();
  // Empty inputs would mean that nothing was chosen.
  chosen.mutable_image();
  expectedFiles.clear();
  compilation.setInputs(chosen);
}

void RunController::chooseInput(const std::string &name, const InputChoice &choice) {
  records::Inputs chosen = inputs();
  choice.applyTo(chosen, name);
  chosen.mutable_image();
  compilation.setInputs(chosen);
}

bool RunController::isCompiledForInputs() const {
  return google::protobuf::util::MessageDifferencer::Equals(inputs(),
                                                            compilation.recipe().inputs());
}

void RunController::compileForInputs() {
  records::Recipe recipe = compilation.recipe();
  *recipe.mutable_inputs() = inputs();
  waitsForPipeline = false;
  compilation.change(recipe, tr("Compile for the Inputs"));
}

void RunController::runModel() {
  if (!compilation.opened().deciding_inputs().empty() && !isCompiledForInputs())
    compileForInputs();
  const records::Stage *last = compilation.lastMlirStage();
  waitsForPipeline = compilation.state() == Compilation::State::Running;
  Q_EMIT statusChanged(waitsForPipeline ? tr("Waiting for the pipeline…") : QString());
  if (waitsForPipeline)
    Q_EMIT workingChanged();
  else if (last && (compilation.state() == Compilation::State::Finished ||
                    last != &compilation.stages().back()))
    start(last->key());
  else
    Q_EMIT failed(tr("The pipeline did not finish, so there is nothing to run."));
}

void RunController::runStage(const records::Stage *stage) {
  // A stage that is about to be replaced is the last recipe's.
  if (stage && std::cmp_greater_equal(stage->index(), compilation.confirmedStageCount()))
    Q_EMIT statusChanged(tr("This stage is still being compiled."));
  else if (stage &&
           (stage->kind() == records::Stage::MLIR || stage->kind() == records::Stage::TEXT))
    start(stage->key());
  else
    runModel();
}

void RunController::compareWith(const QStringList &expectedOutputs) {
  expectedFiles = expectedOutputs;
  protectFiles();
  runModel();
}

void RunController::start(const std::string &stage) {
  records::RunRequest request;
  request.set_stage(stage);
  *request.mutable_inputs() = inputs();
  request.set_runs(settings().runs);
  if (compilation.opened().has_adaptable() && !isCompiledForInputs())
    *request.mutable_adaptable() = compilation.opened().adaptable();
  for (const QString &file : expectedFiles)
    request.add_expected_files(file.toStdString());
  ask(request, tr("Running…"), [this](records::RunResult &result) { finish(result); });
}

void RunController::finish(records::RunResult &result) {
  // Later, since a change of the recipe would cancel the request that is just ending.
  if (result.needs_compiling())
    return QTimer::singleShot(0, this, [this] {
      compileForInputs();
      runModel();
    });
  QString time = QLocale().toString(result.median_ms(), 'g', result.median_ms() < 1000 ? 3 : 6);
  QStringList parts{result.run_ms_size() > 1
                        ? tr("%1 ms, median of %L2").arg(time).arg(result.run_ms_size())
                        : tr("%1 ms").arg(time)};
  if (!result.finishing_passes().empty())
    parts << tr("finished as at -O0");
  Q_EMIT statusChanged(parts.join("  ·  "));

  // The folder's outputs say nothing about inputs that are not the folder's.
  if (records::Inputs used = inputs();
      expectedFiles.isEmpty() && !(used.files().empty() && used.values().empty()))
    result.clear_expected();
  Q_EMIT ran(result);
}

void RunController::stop() { channel.isBusy() ? channel.interrupt() : cancel(); }

void RunController::cancel() {
  if (isWorking())
    Q_EMIT statusChanged(tr("Cancelled."));
  channel.cancel();
  waitsForPipeline = false;
  Q_EMIT cancelled();
  Q_EMIT workingChanged();
}

} // namespace stairwell
