#include "views/pipeline/Steps.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

namespace stairwell {

QString stageTitle(const records::Stage &stage) {
  return u"%1 · %2"_qs.arg(stage.index()).arg(QString::fromStdString(stage.pass()));
}

double totalSeconds(const std::vector<records::Stage> &stages) {
  double seconds = 0;
  for (const records::Stage &stage : stages)
    seconds += stage.seconds();
  return seconds;
}

bool isEdit(const records::Stage &stage) { return stage.has_step() && stage.pass() == "edit"; }

QString stepTitle(const records::Step &step) {
  if (step.action_case() == records::Step::kEditedText)
    return "edit";
  return QString::fromStdString(step.pass()).section('{', 0, 0).section('(', -1).remove(')');
}

int stageIndexOf(const records::Pipeline &pipeline, int position) {
  auto steps = pipeline.steps().begin();
  return std::count_if(steps, steps + position + 1,
                       [](const records::Step &step) { return !step.disabled(); });
}

bool canChangePipeline(const Compilation &compilation) {
  return !compilation.stages().empty() && compilation.stages()[0].kind() == records::Stage::MLIR &&
         compilation.opened().format() != records::Opened::DUMPS;
}

bool usesRunLine(const Compilation &compilation) {
  const records::Pipeline &runLine = compilation.opened().run_line();
  return !runLine.steps().empty() && google::protobuf::util::MessageDifferencer::Equals(
                                         compilation.recipe().pipeline(), runLine);
}

records::Recipe recipeWithSteps(const Compilation &compilation) {
  records::Recipe recipe = compilation.recipe();
  if (!recipe.has_pipeline())
    *recipe.mutable_pipeline() = compilation.opened().pipeline();
  return recipe;
}

void insertStep(records::Pipeline &pipeline, int position, records::Step step) {
  auto &steps = *pipeline.mutable_steps();
  position = std::min(position, steps.size());
  steps.Add(std::move(step));
  std::rotate(steps.pointer_begin() + position, steps.pointer_end() - 1, steps.pointer_end());
}

records::Recipe withEdit(const Compilation &compilation, const records::Stage &stage,
                         std::string text) {
  records::Recipe recipe = recipeWithSteps(compilation);
  records::Pipeline &pipeline = *recipe.mutable_pipeline();
  records::Step edit;
  edit.set_edited_text(std::move(text));
  if (isEdit(stage) && stage.step() < pipeline.steps_size())
    *pipeline.mutable_steps(stage.step()) = std::move(edit);
  else
    insertStep(pipeline, stage.has_step() ? stage.step() + 1 : 0, std::move(edit));
  return recipe;
}

} // namespace stairwell
