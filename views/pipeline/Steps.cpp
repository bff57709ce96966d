#include "views/pipeline/Steps.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace stairwell {

QString stageTitle(const records::Stage &stage) {
  return u"%1 · %2"_s.arg(stage.index()).arg(QString::fromStdString(stage.pass()));
}

double totalSeconds(const std::vector<records::Stage> &stages) {
  double seconds = 0;
  for (const records::Stage &stage : stages)
    seconds += stage.seconds();
  return seconds;
}

bool isEdit(const records::Stage &stage) { return stage.has_step() && stage.pass() == "edit"; }

QString stepTitle(const records::Step &step) { return QString::fromStdString(shortNameOf(step)); }

int stageIndexOf(const records::Pipeline &pipeline, int position) {
  auto steps = pipeline.steps().begin();
  return std::count_if(steps, steps + position + 1,
                       [](const records::Step &step) { return !step.disabled(); });
}

bool canChangePipeline(const Compilation &compilation) {
  return !compilation.stages().empty() && compilation.stages()[0].can_be_edited();
}

int failedEditOf(const Compilation &compilation) {
  if (compilation.state() != Compilation::State::Failed || !canChangePipeline(compilation))
    return -1;
  const records::Stage &last = compilation.stages().back();
  const auto &steps = compilation.opened().pipeline().steps();
  auto next = std::find_if(steps.begin() + (last.has_step() ? last.step() + 1 : 0), steps.end(),
                           std::not_fn(&records::Step::disabled));
  bool isAtEdit = last.can_be_edited() && next != steps.end() && next->has_edited_text();
  return isAtEdit ? static_cast<int>(next - steps.begin()) : -1;
}

bool usesRunLine(const Compilation &compilation) {
  const records::Pipeline &runLine = compilation.opened().run_line();
  const records::Recipe &recipe = compilation.recipe();
  return !runLine.steps().empty() && !recipe.follows_level() &&
         google::protobuf::util::MessageDifferencer::Equals(carryEdits({}, recipe.pipeline()),
                                                            runLine);
}

records::Recipe recipeWithSteps(const Compilation &compilation) {
  records::Recipe recipe = compilation.recipe();
  if (!recipe.has_pipeline() || recipe.follows_level() || recipe.has_tool())
    *recipe.mutable_pipeline() = carryEdits(recipe.pipeline(), compilation.opened().pipeline());
  recipe.clear_follows_level();
  return recipe;
}

} // namespace stairwell
