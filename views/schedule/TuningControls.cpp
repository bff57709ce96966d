#include "views/schedule/TuningControls.h"

#include "views/frame/SavePath.h"
#include "views/frame/Theme.h"
#include "views/run/RunSettings.h"
#include "views/schedule/TrialPlot.h"

#include <QFileDialog>
#include <QSpinBox>
#include <QToolBar>

namespace stairwell {

TuningControls::TuningControls(Workbench &workbench, QToolBar &bar, TrialPlot &plot)
    : QObject(&bar), workbench(workbench), plot(plot), channel(workbench.workers, Lane::Run),
      files(workbench.workers, Lane::Background), seconds(new QSpinBox) {
  auto add = [&](const char *name, const QString &text, const QString &keys,
                 std::function<void()> run) {
    QAction *action = workbench.commands.add(Menu::Run, name, text, keys, this, std::move(run));
    bar.addAction(action);
    return action;
  };
  workbench.commands.addSeparator(Menu::Run);
  tuneKernel = add("tune.kernel", tr("Tune Kernel"), tr("F10"), [this] { start(kernel); });
  tuneModel = add("tune.model", tr("Tune Model"), tr("Ctrl+F10"), [this] { start({}); });
  seconds->setObjectName("tuneSeconds");
  seconds->setRange(1, 36'000);
  seconds->setValue(60);
  seconds->setSuffix(tr(" s"));
  seconds->setToolTip(tr("The longest that tuning may take"));
  bar.addWidget(seconds);
  stop = add("tune.stop", tr("Stop Tuning"), tr("Shift+F10"), [this] {
    channel.cancel();
    keepBest();
  });
  stop->setIcon(Theme::icon("cancel"));
  const QString filter = tr("Schedules (*.json)");
  loadAction = add("tune.load", tr("Load Schedules…"), tr("Ctrl+Shift+F10"), [this, &bar, filter] {
    if (QString path = QFileDialog::getOpenFileName(&bar, tr("Load Schedules"), {}, filter);
        !path.isEmpty())
      load(path);
  });
  loadAction->setIcon(Theme::icon("open"));
  saveAction = add("tune.save", tr("Save Schedules…"), tr("Ctrl+Alt+S"), [this, &bar, filter] {
    if (QString path = chooseSavePath(&bar, tr("Save Schedules"), {filter}); !path.isEmpty())
      save(path);
  });
  saveAction->setIcon(Theme::icon("export"));

  channel.on<records::Trial>([this](records::Trial &trial) {
    this->plot.add(trial);
    Q_EMIT said(tr("Tuning: %L1 trials  ·  the model takes %L2 ms, from %L3")
                    .arg(this->plot.trialCount())
                    .arg(best->after_ms(), 0, 'f', 3)
                    .arg(best->before_ms(), 0, 'f', 3));
  });
  channel.on<records::Tuned>(
      [this](records::Tuned &tuned) { this->plot.add(best.emplace(std::move(tuned))); });
  connect(&channel, &Channel::finished, this, &TuningControls::keepBest);
  for (Channel *each : {&channel, &files})
    connect(each, &Channel::failed, this, &TuningControls::failed);
  for (auto changed : {&Compilation::fileChanged, &Compilation::recipeChanged})
    connect(&workbench.compilation, changed, this, [this] {
      channel.cancel();
      best.reset();
      updateActions();
    });
  connect(&workbench.compilation, &Compilation::stateChanged, this, &TuningControls::updateActions);
  updateActions();
}

void TuningControls::setSubject(const std::string &key) {
  kernel = key;
  updateActions();
}

void TuningControls::updateActions() {
  const Compilation &compilation = workbench.compilation;
  const bool hasKernels = compilation.findStage("choose-schedules") >= 0;
  tuneKernel->setEnabled(!isTuning() && hasKernels && !kernel.empty());
  tuneModel->setEnabled(!isTuning() && hasKernels);
  stop->setEnabled(isTuning());
  loadAction->setEnabled(hasKernels);
  saveAction->setEnabled(compilation.recipe().has_steering());
}

void TuningControls::start(const std::string &key) {
  workbench.withTypingApplied([this, key] {
    Q_EMIT started();
    records::TuneRequest request;
    *request.mutable_recipe() = workbench.compilation.recipe();
    *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
    request.set_seconds(seconds->value());
    request.set_key(key);
    plot.restart(request.seconds());
    channel.send(request);
    Q_EMIT said(tr("Tuning…"));
    updateActions();
  });
}

void TuningControls::keepBest() {
  const std::optional<records::Tuned> found = std::exchange(best, std::nullopt);
  updateActions();
  if (!found || found->after_ms() == found->before_ms())
    return Q_EMIT said(
        tr("No schedule made the whole model faster, in %L1 trials.").arg(plot.trialCount()));
  use(found->steering(), tr("Tune"));
  Q_EMIT said(tr("Tuned from %L1 to %L2 ms, in %L3 trials.")
                  .arg(found->before_ms(), 0, 'f', 3)
                  .arg(found->after_ms(), 0, 'f', 3)
                  .arg(plot.trialCount()));
}

void TuningControls::use(const records::Steering &steering, const QString &description) {
  records::Recipe recipe = workbench.compilation.recipe();
  *recipe.mutable_steering() = steering;
  workbench.compilation.change(recipe, description);
}

void TuningControls::load(const QString &path) {
  records::ReadSteeringRequest request;
  request.set_file(path.toStdString());
  files.ask(request, [this](records::Steering &steering) { use(steering, tr("Load Schedules")); });
}

void TuningControls::save(const QString &path) {
  records::SaveSteeringRequest request;
  *request.mutable_steering() = workbench.compilation.recipe().steering();
  request.set_file(path.toStdString());
  files.send(request);
}

} // namespace stairwell
