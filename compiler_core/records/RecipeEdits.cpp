#include "compiler_core/records/RecipeEdits.h"

#include "compiler_core/records/ToolSteps.h"
#include <algorithm>

namespace stairwell {
namespace {

using records::Pipeline;
using records::Step;

/// For each position in `from`, and its end, that in `onto`: by a longest common subsequence.
std::vector<int> samePositions(const Pipeline &from, const Pipeline &onto) {
  auto identities = [](const Pipeline &pipeline) {
    std::vector<std::string> all;
    for (const Step &step : pipeline.steps())
      all.push_back(shortNameOf(step) + step.edited_text());
    return all;
  };
  const std::vector<std::string> left = identities(from), right = identities(onto);
  std::vector common(left.size() + 1, std::vector<int>(right.size() + 1));
  for (size_t i = left.size(); i-- > 0;)
    for (size_t j = right.size(); j-- > 0;)
      common[i][j] = left[i] == right[j] ? common[i + 1][j + 1] + 1
                                         : std::max(common[i + 1][j], common[i][j + 1]);

  std::vector<int> positions{0};
  for (size_t i = 0, j = 0; i < left.size();) {
    if (j < right.size() && left[i] == right[j]) {
      positions.push_back(static_cast<int>(++j));
      ++i;
    } else if (common[i + 1][j] == common[i][j]) {
      positions.push_back(positions.back());
      ++i;
    } else {
      ++j;
    }
  }
  return positions;
}

} // namespace

std::string shortNameOf(const Step &step) {
  if (step.has_edited_text())
    return "edit";
  if (step.takes_over())
    return "import";
  std::string name = step.pass().substr(0, step.pass().find('{'));
  name.erase(0, name.rfind('(') + 1);
  std::erase(name, ')');
  return name;
}

bool hasEdits(const Pipeline &pipeline) {
  return std::ranges::any_of(pipeline.steps(), &Step::has_edited_text);
}

void insertStep(Pipeline &pipeline, int position, Step step) {
  auto &steps = *pipeline.mutable_steps();
  position = std::min(position, steps.size());
  steps.Add(std::move(step));
  std::rotate(steps.pointer_begin() + position, steps.pointer_end() - 1, steps.pointer_end());
}

int samePosition(const Pipeline &from, int position, const Pipeline &onto) {
  return samePositions(from, onto)[std::min(position, from.steps_size())];
}

Pipeline carryEdits(const Pipeline &from, const Pipeline &onto) {
  Pipeline result;
  for (const Step &step : onto.steps())
    if (!step.has_edited_text())
      *result.add_steps() = step;
  if (!hasEdits(from))
    return result;
  const std::vector<int> positions = samePositions(from, result);
  for (int position = from.steps_size(); position-- > 0;)
    if (from.steps(position).has_edited_text())
      insertStep(result, positions[position], from.steps(position));
  return result;
}

void prepareForEdits(records::Recipe &recipe, const Pipeline &inEffect) {
  const bool hasOwnPasses = recipe.has_pipeline() && !recipe.follows_level();
  // A tool's named pipelines are in effect as their passes.
  if (hasOwnPasses && !recipe.has_tool())
    return;
  *recipe.mutable_pipeline() = carryEdits(recipe.pipeline(), inEffect);
  recipe.set_follows_level(!hasOwnPasses);
}

void addEditAfter(records::Recipe &recipe, const Pipeline &inEffect, const records::Stage &stage,
                  Step edit) {
  prepareForEdits(recipe, inEffect);
  insertStep(*recipe.mutable_pipeline(),
             samePosition(inEffect, stage.has_step() ? stage.step() + 1 : 0, recipe.pipeline()),
             std::move(edit));
}

void keepBase(Pipeline &pipeline, const records::FoundBase &found) {
  int edit = 0;
  for (Step &step : *pipeline.mutable_steps())
    if (step.has_edited_text() && edit++ == found.edit() && !step.has_base())
      *step.mutable_base() = found.base();
}

void giveUpMissingBases(records::Recipe &recipe, const Pipeline &before) {
  auto giveUp = [&](Pipeline &pipeline, const Step &edit) {
    for (Step &step : *pipeline.mutable_steps())
      if (step.has_edited_text() && step.edited_text() == edit.edited_text())
        step.mutable_base();
  };
  for (const Step &edit : before.steps()) {
    if (!edit.has_edited_text() || edit.has_base())
      continue;
    if (recipe.has_pipeline())
      giveUp(*recipe.mutable_pipeline(), edit);
    for (records::Recipe::SetAside &aside : *recipe.mutable_set_aside())
      giveUp(*aside.mutable_pipeline(), edit);
  }
}

void useLevel(records::Recipe &recipe, records::Recipe::Level level) {
  recipe.set_level(level);
  recipe.set_follows_level(hasEdits(recipe.pipeline()) || hasToolSteps(recipe.pipeline()));
  if (!recipe.follows_level())
    recipe.clear_pipeline();
}

void usePasses(records::Recipe &recipe, const Pipeline &passes) {
  Pipeline onto;
  for (const Step &step : recipe.pipeline().steps())
    if ((step.by_tool() || step.takes_over()) && !hasToolSteps(passes))
      *onto.add_steps() = step;
  onto.MergeFrom(passes);
  *recipe.mutable_pipeline() = carryEdits(recipe.pipeline(), onto);
  recipe.clear_follows_level();
}

records::Opened::Entry entryOf(const records::Recipe &recipe, const records::Opened &opened) {
  for (const records::Opened::Entry &entry : opened.entries())
    if ((!recipe.has_part() || entry.part() == recipe.part()) &&
        (recipe.function().empty() || entry.function() == recipe.function()))
      return entry;
  records::Opened::Entry unlisted;
  if (recipe.function() != wholeFile)
    unlisted.set_part(recipe.has_part() ? recipe.part() : opened.part());
  unlisted.set_function(recipe.function());
  return unlisted;
}

void changeEntry(records::Recipe &recipe, const records::Opened::Entry &from,
                 const records::Opened::Entry &to) {
  auto isTarget = [&](const auto &entry) {
    return entry.part() == to.part() && entry.function() == to.function();
  };
  if (isTarget(from))
    return;
  auto &aside = *recipe.mutable_set_aside();
  records::Recipe::SetAside own;
  if (auto found = std::find_if(aside.begin(), aside.end(), isTarget); found != aside.end()) {
    own = std::move(*found);
    aside.erase(found);
  }
  if (hasEdits(recipe.pipeline()) || !recipe.dims().empty() || !recipe.shapes().empty() ||
      !recipe.constants().empty()) {
    records::Recipe::SetAside &left = *aside.Add();
    left.set_part(from.part());
    left.set_function(from.function());
    if (hasEdits(recipe.pipeline()))
      *left.mutable_pipeline() = recipe.pipeline();
    *left.mutable_dims() = recipe.dims();
    *left.mutable_shapes() = recipe.shapes();
    *left.mutable_constants() = recipe.constants();
  }

  recipe.set_part(to.part());
  recipe.set_function(to.function());
  *recipe.mutable_dims() = own.dims();
  *recipe.mutable_shapes() = own.shapes();
  *recipe.mutable_constants() = own.constants();
  const bool hasOwnPasses = recipe.has_pipeline() && !recipe.follows_level();
  const Pipeline passes = std::exchange(*recipe.mutable_pipeline(), own.pipeline());
  if (recipe.has_tool())
    *recipe.mutable_pipeline() = withToolPasses(recipe.pipeline(), toolPassesOf(passes));
  if (hasOwnPasses)
    usePasses(recipe, passes);
  else
    useLevel(recipe, recipe.level());
}

} // namespace stairwell
