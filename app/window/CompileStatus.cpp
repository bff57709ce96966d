#include "app/window/CompileStatus.h"

#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"

#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

namespace stairwell {

using State = Compilation::State;

CompileStatus::CompileStatus(Workbench &workbench, QStatusBar &bar, Banner &offer, Banner &fault)
    : QObject(&bar), workbench(workbench), offer(offer), fault(fault), picked(makeLabel()),
      summary(makeDimLabel()), progress(new QProgressBar) {
  Compilation &compilation = workbench.compilation;
  workbench.commands.addSeparator(Menu::Pipeline);
  cancel = workbench.commands.add(Menu::Pipeline, "compile.cancel", tr("Cancel Compile"),
                                  tr("Ctrl+."), this, [&compilation] { compilation.cancel(); });
  cancel->setIcon(Theme::icon("cancel"));
  cancel->setIconText(tr("Cancel"));
  resume = workbench.commands.add(Menu::Pipeline, "compile.resume", tr("Resume Compile"),
                                  tr("Ctrl+B"), this, [&compilation] { compilation.resume(); });

  auto *cancelButton = new QToolButton;
  cancelButton->setDefaultAction(cancel);
  cancelButton->setAutoRaise(true);
  cancelButton->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  connect(cancel, &QAction::enabledChanged, cancelButton, &QWidget::setVisible);
  progress->setTextVisible(false);
  progress->setFixedWidth(140);
  picked->setIndent(6);
  picked->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  summary->setContentsMargins(0, 0, 6, 0);
  bar.setSizeGripEnabled(false);
  bar.setFixedHeight(cancelButton->sizeHint().height() + 4);
  bar.addWidget(picked, 1);
  bar.addPermanentWidget(summary);
  bar.addPermanentWidget(progress);
  bar.addPermanentWidget(cancelButton);

  connect(&compilation, &Compilation::stateChanged, this, &CompileStatus::showProgress);
  connect(&compilation, &Compilation::stateChanged, this, &CompileStatus::showOutcome);
  connect(&compilation, &Compilation::stagesChanged, this, &CompileStatus::showProgress);
  connect(&compilation, &Compilation::fileChanged, this, [this] { hasOfferedRunLine = false; });
  connect(&workbench.selection, &Selection::nodesChanged, this, &CompileStatus::showSelection);
  showProgress();
}

void CompileStatus::showProgress() {
  const Compilation &compilation = workbench.compilation;
  State state = compilation.state();
  cancel->setEnabled(state == State::Running);
  resume->setEnabled(state == State::Cancelled || state == State::Failed);
  progress->setVisible(state == State::Running);
  progress->setRange(0, compilation.opened().expected_stages());
  progress->setValue(compilation.confirmedStageCount());
  if (state == State::Running || state == State::Closed)
    return summary->setText(compilation.activity());

  QStringList facts{tr("Stages: %L1").arg(compilation.stages().size())};

  if (state == State::Finished && canChangePipeline(compilation))
    facts << tr("Compiled in %1").arg(durationText(totalSeconds(compilation.stages())));
  if (int64_t bytes = compilation.opened().weight_bytes(); bytes > 0)
    facts << tr("Weights: %1").arg(QLocale().formattedDataSize(bytes, 1));
  summary->setText(facts.join(u"  ·  "));
}

void CompileStatus::showOutcome() {
  const Compilation &compilation = workbench.compilation;
  State state = compilation.state();
  if (std::exchange(lastState, state) == state)
    return;
  auto trigger = [this](const char *name) {
    return [action = workbench.commands.find(name)] { action->trigger(); };
  };
  fault.hide();
  if (state == State::Failed) {
    const records::Diagnostic &first = compilation.diagnostics().front();
    QString message = QString::fromStdString(first.message());
    if (first.line() > 0)
      message = tr("Line %1, column %2: %3").arg(first.line()).arg(first.column()).arg(message);
    if (first.pass() == "edit")
      showConflict(message);
    else
      fault.showMessage(message, tr("Try Again"), trigger("compile.resume"));
    if (first.unagreed_program().empty())
      trigger("show.diagnostics")();
  } else if (state == State::Cancelled) {
    fault.showMessage(compilation.activity().isEmpty()
                          ? tr("You cancelled the compile. The finished stages are kept.")
                          : tr("You cancelled the compile (%1). The finished stages are kept.")
                                .arg(compilation.activity()),
                      tr("Resume"), trigger("compile.resume"));
  }

  const records::Opened &opened = compilation.opened();
  if (state == State::Running || compilation.recipe().has_pipeline() ||
      (opened.run_line().steps().empty() && opened.unknown_passes().empty()) ||
      std::exchange(hasOfferedRunLine, true))
    return;
  QStringList passes, sentences;
  for (const records::Step &step : opened.run_line().steps())
    passes << stepTitle(step);
  if (opened.is_script())
    sentences << tr(
        "This file has a transform script, whose ops can be stepped through as rewrites.");
  else if (!passes.empty())
    sentences << (opened.is_reproducer() ? tr("This file reproduces a crash in: %1")
                                         : tr("This file has a RUN line: %1"))
                     .arg(passes.join(", "));
  if (!opened.unknown_passes().empty())
    sentences << tr("These of the file's passes are unknown here, and left out: %1")
                     .arg(toStringList(opened.unknown_passes()).join(", "));
  offer.showMessage(sentences.join('\n'), passes.empty() ? QString() : tr("Use It as the Pipeline"),
                    trigger("recipe.runLine"));
}

void CompileStatus::showConflict(const QString &message) {
  fault.showMessage(message, tr("Show the Edit"), [this] { workbench.showFailedEdit(); });
  fault.addButton(tr("Switch It Off"), [this] {
    records::Recipe recipe = recipeWithSteps(workbench.compilation);
    if (int position = failedEditOf(workbench.compilation); position >= 0)
      recipe.mutable_pipeline()->mutable_steps(position)->set_disabled(true);
    workbench.compilation.change(recipe, tr("Switch Off Edit"));
  });
}

void CompileStatus::showSelection() {
  const QStringList &nodes = workbench.selection.nodes();
  constexpr int mostNamed = 6;
  QString names = nodes.mid(0, mostNamed).join(", ");
  picked->setText(
      workbench.selection.isGuess() ? tr("The selection is a guess: these dumps have no locations")
      : nodes.empty()               ? QString()
      : nodes.size() > mostNamed
          ? tr("From %1 and %2 more").arg(names, QString::number(nodes.size() - mostNamed))
          : tr("From %1").arg(names));
}

} // namespace stairwell
