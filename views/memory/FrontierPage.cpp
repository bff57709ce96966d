#include "views/memory/FrontierPage.h"

#include "views/frame/Controls.h"
#include "views/memory/FrontierPlot.h"
#include "views/run/RunSettings.h"

#include <QPushButton>

#include <google/protobuf/util/message_differencer.h>

namespace stairwell {
namespace {

records::Recipe withoutBudget(records::Recipe recipe) {
  recipe.clear_memory_budget();
  return recipe;
}

} // namespace

FrontierPage::FrontierPage(Workbench &workbench)
    : workbench(workbench), channel(workbench.workers, Lane::Run), plot(new FrontierPlot),
      status(makeDimLabel()), button(new QPushButton) {
  status->setWordWrap(true);
  status->setObjectName("frontierStatus");
  auto *top = new QWidget;
  auto *row = new QHBoxLayout(top);
  row->setContentsMargins(6, 4, 6, 4);
  row->addWidget(status, 1);
  row->addWidget(button);
  stack(this, {top, plot})->setStretchFactor(plot, 1);

  connect(button, &QPushButton::clicked, this, [this] { channel.isBusy() ? forget() : measure(); });
  connect(plot, &FrontierPlot::pointPicked, this, [this](const records::Frontier::Point &point) {
    useBudget(point.has_budget() ? std::optional(point.budget()) : std::nullopt);
  });
  channel.on<records::Frontier>([this](records::Frontier &frontier) {
    plot->setFrontier(frontier);
    status->setText(
        tr("Timed %1 of %2 plans…").arg(frontier.points_size()).arg(frontier.expected_points()));
  });
  connect(&channel, &Channel::failed, status, &QLabel::setText);
  connect(&channel, &Channel::finished, this, [this](bool succeeded) {
    button->setText(tr("Measure"));
    if (succeeded)
      status->setText(plot->frontier().points_size() > 1 ? tr("Click a plan to compile it.")
                                                         : tr("No bands can lower this pool."));
  });
  connect(&workbench.compilation, &Compilation::fileChanged, this, &FrontierPage::forget);
  connect(&workbench.compilation, &Compilation::recipeChanged, this, [this] {
    if (!google::protobuf::util::MessageDifferencer::Equals(
            measured, withoutBudget(this->workbench.compilation.recipe())))
      forget();
  });
  forget();
}

void FrontierPage::forget() {
  channel.cancel();
  plot->setFrontier({});
  status->setText(tr("Compiles and times each plan that trades time for memory."));
  button->setText(tr("Measure"));
}

void FrontierPage::measure() {
  workbench.withTypingApplied([this] {
    records::FrontierRequest request;
    *request.mutable_recipe() = measured = withoutBudget(workbench.compilation.recipe());
    *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
    channel.send(request);
    status->setText(tr("Compiling…"));
    button->setText(tr("Stop"));
  });
}

void FrontierPage::setCurrent(int64_t poolBytes) { plot->setCurrent(poolBytes); }

void FrontierPage::useBudget(std::optional<int64_t> bytes) {
  records::Recipe recipe = withoutBudget(workbench.compilation.recipe());
  if (bytes)
    recipe.set_memory_budget(*bytes);
  workbench.compilation.change(recipe, tr("Set Memory Budget"));
}

} // namespace stairwell
