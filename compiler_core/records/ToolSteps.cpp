#include "compiler_core/records/ToolSteps.h"

#include "compiler_core/records/RecipeEdits.h"
#include <algorithm>

namespace stairwell {

using records::Pipeline;
using records::Step;

bool hasToolSteps(const Pipeline &pipeline) {
  return std::ranges::any_of(pipeline.steps(), &Step::by_tool);
}

int sizeOfToolPart(const Pipeline &pipeline) {
  int size = pipeline.steps_size();
  while (size > 0 && !pipeline.steps(size - 1).by_tool())
    --size;
  while (size < pipeline.steps_size() && pipeline.steps(size).has_edited_text())
    ++size;
  return size;
}

Pipeline toolPassesOf(const Pipeline &pipeline) {
  Pipeline passes;
  for (const Step &step : pipeline.steps())
    if (step.by_tool())
      *passes.add_steps() = step;
  return passes;
}

Pipeline withToolPasses(const Pipeline &pipeline, const Pipeline &passes) {
  Pipeline onto = passes;
  for (const Step &step : pipeline.steps())
    if (!step.by_tool())
      *onto.add_steps() = step;
  return carryEdits(pipeline, onto);
}

void useToolPasses(records::Recipe &recipe, const Pipeline &passes) {
  recipe.set_follows_level(recipe.follows_level() || !recipe.has_pipeline());
  *recipe.mutable_pipeline() = withToolPasses(recipe.pipeline(), passes);
}

void dropTool(records::Recipe &recipe) {
  recipe.clear_tool();
  if (!recipe.has_pipeline())
    return;
  *recipe.mutable_pipeline() = withToolPasses(recipe.pipeline(), {});
  auto &steps = *recipe.mutable_pipeline()->mutable_steps();
  steps.erase(std::remove_if(steps.begin(), steps.end(), std::mem_fn(&Step::takes_over)),
              steps.end());
  if (recipe.follows_level())
    useLevel(recipe, recipe.level());
}

bool haveSameOwnPasses(const Pipeline &first, const Pipeline &second) {
  auto ownOf = [](const Pipeline &pipeline) {
    std::vector<std::string> passes;
    for (const Step &step : pipeline.steps())
      if (step.has_pass() && !step.by_tool())
        passes.push_back(step.SerializeAsString());
    return passes;
  };
  return ownOf(first) == ownOf(second);
}

std::optional<int> indexOfLastStep(const records::Opened &opened) {
  if (opened.format() == records::Opened::DUMPS || opened.is_partial())
    return std::nullopt;
  return std::ranges::count(opened.pipeline().steps(), false, &Step::disabled);
}

void setPhases(const records::Opened &opened, std::vector<records::Stage> &stages) {
  auto end = std::ssize(stages);
  for (auto phase = opened.phases().rbegin(); phase != opened.phases().rend(); ++phase)
    for (; end > phase->first(); --end)
      stages[end - 1].set_phase(phase->name());
}

} // namespace stairwell
