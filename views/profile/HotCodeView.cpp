#include "views/profile/HotCodeView.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/profile/KernelChoice.h"
#include "views/run/RunSettings.h"

#include <numeric>

namespace stairwell {

HotCodeView::HotCodeView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Run),
      heatChannel(workbench.workers, Lane::Background), table(makeTable()),
      summary(makeDimLabel()) {
  setWindowTitle(tr("Hot Code"));
  startAction =
      workbench.commands.add(Menu::Run, "hot.start", tr("Sample Hot Code"), tr("Ctrl+Alt+H"), this,
                             [this] { this->workbench.withTypingApplied([this] { start(); }); });
  startAction->setIcon(Theme::icon("run"));
  startAction->setEnabled(false);
  QToolBar *bar = makeToolBar();
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar->addAction(startAction);
  summary->setContentsMargins(8, 0, 8, 0);
  summary->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  summary->setMinimumWidth(1);
  bar->addWidget(summary);
  clearAction = bar->addAction(tr("Clear"), this, [this] { setHotCode({}); });
  placeholder = cover(table);
  stack(this, {bar, table});
  setFocusProxy(table);

  connect(table, &SortedTable::itemPicked, this, &HotCodeView::showLoop);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    placeholder->showMessage(tr("Sampling failed"), message);
  });
  for (auto changed : {&Compilation::fileChanged, &Compilation::recipeChanged})
    connect(&workbench.compilation, changed, this, [this] { setHotCode({}); });
  connect(&workbench.compilation, &Compilation::stateChanged, this, [this] {
    const Compilation &compilation = this->workbench.compilation;
    startAction->setEnabled(compilation.lastMlirStage() &&
                            !compilation.opened().pipeline().steps().empty());
  });
  connect(&workbench.selection, &Selection::stageChanged, this, &HotCodeView::askForHeat);
  setHotCode({});
}

SortedTable *HotCodeView::makeTable() {
  using Loop = records::HotCode::InnerLoop;
  using Cell = SortedTable::Cell;
  auto column = [this](const QString &title, int width, auto cell) {
    return SortedTable::Column{title, width,
                               [this, cell](int item) -> Cell { return cell(hot.loops(item)); }};
  };
  auto *list = new SortedTable(
      {column(tr("Inner loop of"), 0,
              [](const Loop &loop) { return Cell{QString::fromStdString(loop.function())}; }),
       column(tr("Bottleneck"), 0,
              [](const Loop &loop) { return Cell{QString::fromStdString(loop.bottleneck())}; }),
       column(tr("Share (%)"), 9, [](const Loop &loop) { return figure(100 * loop.share(), 1); }),
       column(tr("Instructions"), 11,
              [](const Loop &loop) { return figure(loop.instructions(), 0); }),
       column(tr("Cycles"), 7,
              [](const Loop &loop) { return figure(loop.has_cycles() ? loop.cycles() : NAN, 1); }),
       column(tr("Spills"), 6, [](const Loop &loop) { return figure(loop.spills(), 0); })});
  list->sortByColumn(2, Qt::DescendingOrder);
  return list;
}

void HotCodeView::start() {
  Q_EMIT wantsAttention();
  records::SampleRequest request;
  *request.mutable_recipe() = workbench.compilation.recipe();
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  request.set_seconds(1);
  channel.ask(request, [this](records::HotCode &found) { setHotCode(std::move(found)); });
  placeholder->showProgress(tr("Sampling…"));
}

void HotCodeView::setHotCode(records::HotCode found) {
  if (found.samples() == 0)
    channel.cancel();
  heatChannel.drop();
  table->setItems({});
  hot = std::move(found);
  std::vector<int> all(hot.loops_size());
  std::iota(all.begin(), all.end(), 0);
  table->setItems(all);
  Q_EMIT heatFound({});
  clearAction->setEnabled(hot.samples() > 0);
  summary->setText(
      hot.samples() == 0
          ? QString()
          : tr("%L1 samples  ·  %L2% in libraries  ·  cycles are llvm-mca's, for one iteration")
                .arg(hot.samples())
                .arg(100 * hot.elsewhere(), 0, 'f', 1));
  if (hot.samples() == 0)
    return placeholder->showMessage(tr("No samples yet"),
                                    tr("Sampling runs the model for a second, and colours the "
                                       "lines of every stage by their share of the time."));
  placeholder->hide();
  askForHeat();
}

void HotCodeView::askForHeat() {
  if (hot.samples() == 0 || !workbench.selection.stage())
    return;
  records::HeatRequest request;
  *request.mutable_assembly() = hot.assembly();
  request.set_stage(workbench.selection.stage()->key());
  heatChannel.ask(request, [this](records::Heat &heat) { Q_EMIT heatFound(heat); });
}

void HotCodeView::showLoop(int loop) {
  const auto &stages = workbench.compilation.stages();
  const auto assembly = std::ranges::find(stages, hot.assembly().stage(), &records::Stage::key);
  if (assembly == stages.end())
    return;
  std::vector<int> lines(hot.loops(loop).last_line() - hot.loops(loop).first_line() + 1);
  std::iota(lines.begin(), lines.end(), hot.loops(loop).first_line());
  workbench.selection.setStage(assembly->index());
  workbench.selection.followWith(assembly->key(), std::move(lines));
}

} // namespace stairwell
