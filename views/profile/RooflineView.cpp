#include "views/profile/RooflineView.h"

#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/profile/KernelChoice.h"
#include "views/profile/Roofline.h"
#include "views/run/RunSettings.h"

#include <QSplitter>

#include <numeric>

namespace stairwell {

RooflineView::RooflineView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Run),
      picked(workbench.selection, workbench.workers), plot(new Roofline(profile)),
      table(makeTable()) {
  setWindowTitle(tr("Roofline"));
  QToolBar *bar = makeToolBar();
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  startAction = bar->addAction(Theme::icon("run"), tr("Profile"), this, [this] { measure(false); });
  bar->addWidget(makeStretch());
  roofsAction = workbench.commands.add(Menu::Run, "profile.roofs", tr("Measure the Roofs Again"),
                                       tr("Ctrl+Shift+F9"), this, [this] { measure(true); });
  bar->addAction(roofsAction);
  auto *body = new QWidget;
  auto *both = new QSplitter;
  both->addWidget(plot);
  both->addWidget(table);
  both->setSizes({1000, 1200});
  stack(body, {both});
  placeholder = cover(body);
  stack(this, {bar, body})->setStretchFactor(body, 1);
  setFocusProxy(table);

  auto pick = [this](int kernel) { pickKernels(this->workbench, profile, {kernel}, this); };
  connect(plot, &Roofline::kernelPicked, this, pick);
  connect(table, &SortedTable::itemPicked, this, pick);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    placeholder->showMessage(tr("The profile failed"), message);
  });
  connect(&workbench.compilation, &Compilation::recipeChanged, &channel, &Channel::cancel);
  connect(&workbench.compilation, &Compilation::stateChanged, this, [this] {
    const Compilation &compilation = this->workbench.compilation;
    for (QAction *action : {startAction, roofsAction})
      action->setEnabled(compilation.lastMlirStage() &&
                         !compilation.opened().pipeline().steps().empty());
    invalidate();
  });
  startAction->setEnabled(false);
  roofsAction->setEnabled(false);
  connect(&workbench.experiments, &Experiments::measuresChanged, this, &View::invalidate);
  connect(&workbench.selection, &Selection::pickChanged, this, &View::invalidate);
  connect(&picked, &PickInStage::arrived, this, &View::invalidate);
}

SortedTable *RooflineView::makeTable() {
  using Kernel = records::Profile::Kernel;
  auto column = [this](const QString &title, int width, auto cell) {
    return SortedTable::Column{title, width, [this, cell](int item) -> SortedTable::Cell {
                                 return cell(profile.kernels(item));
                               }};
  };
  using Cell = SortedTable::Cell;
  auto *list = new SortedTable(
      {column(tr("Kernel"), 0,
              [](const Kernel &own) { return Cell{QString::fromStdString(own.name())}; }),
       column(tr("Nodes"), 0,
              [](const Kernel &own) { return Cell{toStringList(own.nodes()).join(", ")}; }),
       column(tr("Roof"), 9,
              [](const Kernel &own) { return Cell{QString::fromStdString(own.roof())}; }),
       column(tr("Reached (%)"), 11,
              [](const Kernel &own) {
                return figure(own.roof().empty() ? NAN : 100 * own.roof_ms() / own.ms(), 0);
              }),
       column(tr("Spare (ms)"), 10, [](const Kernel &own) {
         return figure(own.roof().empty() ? NAN : own.ms() - own.roof_ms(), 3);
       })});
  list->sortByColumn(4, Qt::DescendingOrder);
  return list;
}

void RooflineView::measure(bool measuresRoofs) {
  Q_EMIT wantsAttention();
  workbench.withTypingApplied([this, measuresRoofs] {
    records::ProfileRequest request;
    *request.mutable_recipe() = workbench.compilation.recipe();
    *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
    request.set_measures_roofs(measuresRoofs);
    channel.ask(request, [this, recipe = request.recipe()](records::Profile &reply) {
      records::Measures found;
      *found.mutable_profile() = std::move(reply);
      workbench.experiments.record(recipe, found);
      placeholder->hide();
    });
    placeholder->showProgress(tr("Profiling…"));
  });
}

void RooflineView::refresh() {
  const records::Measures *known = workbench.experiments.measuresOf(workbench.compilation.recipe());
  const records::Profile &current = known ? known->profile() : records::Profile::default_instance();
  if (current.total_ms() != profile.total_ms()) {
    table->setItems({});
    profile = current;
    std::vector<int> all(profile.kernels_size());
    std::iota(all.begin(), all.end(), 0);
    table->setItems(all);
  }
  if (!profile.roofs().levels().empty())
    placeholder->hide();
  else if (!channel.isBusy())
    placeholder->showMessage(
        tr("No profile yet"),
        tr("A profile shows how far each kernel is from what this machine can do."));
  const int kernel = kernelWithOps(profile, picked.opsIn(profile.stage()));
  table->selectItem(kernel);
  plot->selectKernel(kernel);
}

} // namespace stairwell
