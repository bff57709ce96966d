#include "compiler_core/records/WorkspaceJson.h"

#include "compiler_core/records/Variants.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <strings.h>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

constexpr int currentVersion = 1;

bool startsLikeAPath(std::string_view text) {
  return text.starts_with("/") || text.starts_with("./") || text.starts_with("../");
}

/// In FILE or NAME=FILE. Where the name holds '=' too, the path starts with a slash or a dot.
size_t startOfPath(std::string_view input) {
  if (startsLikeAPath(input))
    return 0;
  for (size_t at = input.find('='); at != std::string_view::npos; at = input.find('=', at + 1))
    if (startsLikeAPath(input.substr(at + 1)))
      return at + 1;
  return input.find('=') + 1;
}

void mapPaths(records::Workspace &workspace, const std::function<fs::path(fs::path)> &map) {
  auto replace = [&](std::string &path, size_t from = 0) {
    if (path.size() > from)
      path = path.substr(0, from) + map(path.substr(from)).string();
  };
  auto replaceNamed = [&](google::protobuf::RepeatedPtrField<std::string> &files) {
    for (std::string &file : files) {
      size_t start = startOfPath(file);
      replace(file, start);
      if (start > file.find('=') + 1 && !startsLikeAPath(file.substr(start)))
        file.insert(start, "./");
    }
  };
  auto replaceAll = [&](records::Inputs &inputs) {
    replace(*inputs.mutable_data_folder());
    replaceNamed(*inputs.mutable_files());
  };
  auto replaceIn = [&](records::Recipe &recipe) {
    replace(*recipe.mutable_file());
    replaceNamed(*recipe.mutable_constants());
    for (records::Recipe::SetAside &other : *recipe.mutable_set_aside())
      replaceNamed(*other.mutable_constants());
    if (recipe.has_inputs())
      replaceAll(*recipe.mutable_inputs());
  };
  replaceAll(*workspace.mutable_inputs());
  replaceIn(*workspace.mutable_recipe());
  for (records::Variant &variant : *workspace.mutable_variants())
    replaceIn(*variant.mutable_recipe());
}

fs::path cleanAbsolute(const fs::path &path) {
  std::error_code unknownFolder;
  fs::path clean = fs::absolute(path, unknownFolder).lexically_normal();
  return clean.has_filename() ? clean : clean.parent_path();
}

void switchOffPassesWithEffects(records::Recipe &recipe, std::vector<std::string> &names) {
  for (int index = 0; index < recipe.pipeline().steps_size(); ++index) {
    records::Step &step = *recipe.mutable_pipeline()->mutable_steps(index);
    // Anywhere in a step, since some passes take a pipeline as an option.
    for (const char *name :
         {"gpu-module-to-binary", "gpu-lower-to-", "sparsifier", "snapshot-op-locations",
          "transform-interpreter", "transform-preload-library"})
      if (size_t at = step.pass().find(name); at != std::string::npos && !step.disabled()) {
        step.set_disabled(true);
        names.push_back(step.pass().substr(at, step.pass().find_first_of("{}(), ", at) - at));
      }
  }
}

} // namespace

bool isWorkspaceFile(const fs::path &file) {
  return strcasecmp(file.extension().c_str(), ".stairwell") == 0;
}

std::variant<records::Workspace, std::string> parseWorkspace(std::string_view json,
                                                             const fs::path &file) {
  using google::protobuf::util::JsonStringToMessage;
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  const std::string text(json.substr(json.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
  google::protobuf::Struct fields;
  if (auto status = JsonStringToMessage(text, &fields); !status.ok())
    return "it is not JSON: " + std::string(status.message());
  // First, since a later version may have fields that this one does not know.
  const double version = (*fields.mutable_fields())["version"].number_value();
  if (version > currentVersion)
    return "it is from a newer Stairwell";
  if (version != currentVersion)
    return "it has no version, so it is not a workspace";

  records::Workspace workspace;
  if (auto status = JsonStringToMessage(text, &workspace); !status.ok())
    return std::string(status.message());
  if (workspace.recipe().file().empty())
    return "it names no model";
  const fs::path folder = cleanAbsolute(file).parent_path();
  mapPaths(workspace, [&](const fs::path &relative) { return cleanAbsolute(folder / relative); });
  for (records::Variant &variant : *workspace.mutable_variants())
    variant.mutable_recipe()->set_file(workspace.recipe().file());
  return workspace;
}

std::string workspaceJson(records::Workspace workspace, const fs::path &file) {
  workspace.set_version(currentVersion);
  for (records::Variant &variant : *workspace.mutable_variants()) {
    variant.mutable_recipe()->clear_file();
    trimForSaving(*variant.mutable_measures());
  }
  const fs::path folder = cleanAbsolute(file).parent_path();
  mapPaths(workspace,
           [&](const fs::path &other) { return cleanAbsolute(other).lexically_relative(folder); });
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.preserve_proto_field_names = true;
  std::string json;
  return MessageToJsonString(workspace, &json, options).ok() ? json : std::string();
}

std::vector<std::string> switchOffPassesWithEffects(records::Workspace &workspace) {
  std::vector<std::string> names;
  switchOffPassesWithEffects(*workspace.mutable_recipe(), names);
  for (records::Variant &variant : *workspace.mutable_variants())
    switchOffPassesWithEffects(*variant.mutable_recipe(), names);
  return names;
}

std::vector<std::string> testDataBeside(const fs::path &model) {
  std::vector<std::string> folders;
  std::error_code code;
  for (fs::directory_iterator entry(cleanAbsolute(model).parent_path(), code), end;
       !code && entry != end; entry.increment(code))
    if (std::error_code dangling; entry->path().filename().string().starts_with("test_data_set_") &&
                                  entry->is_directory(dangling))
      folders.push_back(entry->path());
  std::ranges::sort(folders, {}, [](auto &name) { return std::pair(name.size(), name); });
  return folders;
}

} // namespace stairwell
