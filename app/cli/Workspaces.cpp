#include "app/cli/Workspaces.h"

#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/records/Variants.h"
#include "compiler_core/records/WorkspaceJson.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

using namespace llvm;

namespace stairwell {
namespace {

Expected<records::Workspace> read(const std::string &path, Observer &observer) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  auto result = parseWorkspace((*file)->getBuffer(), path);
  if (auto *problem = std::get_if<std::string>(&result))
    return badInput("{0}: {1}", path, *problem);
  auto &workspace = std::get<records::Workspace>(result);
  for (const std::string &pass : switchOffPassesWithEffects(workspace))
    observer.onDiagnostic(makeDiagnostic(
        records::Diagnostic::WARNING,
        pass + " can start programs or use files, so it is switched off; --pipeline can name it"));
  return std::move(workspace);
}

records::Inputs inputsOf(records::Workspace &workspace, const records::Inputs &given) {
  records::Inputs &saved = *workspace.mutable_inputs();
  const std::string &model = workspace.recipe().file();
  if (!given.files().empty() || !given.values().empty() || !given.data_folder().empty()) {
    saved.clear_files();
    saved.clear_values();
    saved.clear_tensors();
    saved.clear_data_folder();
  } else if (saved.ByteSizeLong() + given.ByteSizeLong() == 0 &&
             frontEndFor(model).name == "onnx") {
    if (std::vector<std::string> folders = testDataBeside(model); !folders.empty())
      saved.set_data_folder(folders.front());
  }
  records::Inputs inputs = saved;
  if (!given.image().mean().empty())
    inputs.mutable_image()->clear_mean();
  if (!given.image().deviation().empty())
    inputs.mutable_image()->clear_deviation();
  if (given.has_range())
    inputs.clear_range();
  inputs.MergeFrom(given);
  return inputs;
}

/// Compiles a recipe as it was saved, as far as its last edit that has no base.
records::Opened findBases(records::Recipe &recipe, Session &session) {
  auto lacksBase = [](const records::Step &step) {
    return step.has_edited_text() && !step.has_base();
  };
  records::Opened opened;
  // Whatever is wrong will be said when the command gets there.
  consumeError(session.compile(
      records::Recipe(recipe), [&](const records::Opened &found) { opened = found; },
      [&](const records::Stage &) { return any_of(recipe.pipeline().steps(), lacksBase); },
      [&](const records::FoundBase &found) { keepBase(*recipe.mutable_pipeline(), found); }));
  giveUpMissingBases(recipe, records::Pipeline(recipe.pipeline()));
  return opened;
}

} // namespace

Expected<records::Workspace> workspaceOf(const Arguments &arguments, bool isSecond,
                                         Session &session) {
  if (arguments.variants.size() > 1 + size_t{arguments.command->takesSecondFile()})
    return badInput("--variant is given more often than there are files");
  const std::string variant =
      size_t{isSecond} < arguments.variants.size() ? arguments.variants[isSecond] : "";
  records::Recipe given = arguments.recipe;
  if (isSecond)
    given.set_file(arguments.secondFile);
  records::Workspace workspace;
  if (!isWorkspaceFile(given.file())) {
    if (!variant.empty())
      return badInput("{0} is no workspace, so it has no variants", given.file());
    if (Error error = arguments.tool.applyTo(given))
      return error;
    *workspace.mutable_recipe() = std::move(given);
    return workspace;
  }
  if (Error error = read(given.file(), session.observer()).moveInto(workspace))
    return error;
  records::Recipe &recipe = *workspace.mutable_recipe();
  if (const records::Variant *chosen = variant.empty() ? nullptr : findVariant(workspace, variant))
    recipe = chosen->recipe();
  else if (!variant.empty())
    return badInput(
        "{0} has no variant '{1}'; it has: {2}", given.file(), variant,
        workspace.variants().empty()
            ? "none"
            : join(map_range(workspace.variants(), std::mem_fn(&records::Variant::name)), ", "));
  const records::Inputs inputs = inputsOf(workspace, given.inputs());
  if (!recipe.has_inputs())
    *recipe.mutable_inputs() = inputs;

  const bool namesEntry = given.has_part() || !given.function().empty();
  if (namesEntry || hasEdits(recipe.pipeline())) {
    const records::Opened opened = findBases(recipe, session);
    if (namesEntry)
      changeEntry(recipe, entryOf(recipe, opened), entryOf(given, opened));
  }
  if (given.has_pipeline())
    usePasses(recipe, given.pipeline());
  else if (arguments.namesLevel)
    useLevel(recipe, given.level());
  given.clear_file();
  given.clear_pipeline();
  if (!given.constants().empty())
    recipe.clear_constants();
  if (!given.steering().schedules().empty())
    recipe.clear_steering();
  recipe.MergeFrom(given);
  *recipe.mutable_inputs() = inputs;
  if (Error error = arguments.tool.applyTo(recipe))
    return error;
  return workspace;
}

Error writeWorkspace(const records::Workspace &workspace, const std::string &path) {
  if (!isWorkspaceFile(path))
    return badInput("{0}: the name of a workspace ends in .stairwell", path);
  const std::string json = workspaceJson(workspace, path);
  if (json.empty())
    return badInput("{0}: a name or a path in it is not UTF-8", path);
  return writeFile(path, [&](raw_ostream &stream) { stream << json; });
}

} // namespace stairwell
