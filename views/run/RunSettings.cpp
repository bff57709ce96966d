#include "views/run/RunSettings.h"

#include "compiler_core/records/WorkspaceJson.h"

namespace stairwell {

RunSettings RunSettings::of(const Compilation &compilation) {
  RunSettings settings{.inputs = compilation.inputs()};
  if (settings.inputs.ByteSizeLong() == 0)
    settings.inputs.set_data_folder(testDataOf(compilation).value(0).toStdString());
  const records::RunOptions &options = compilation.runOptions();
  if (options.has_runs())
    settings.runs = options.runs();
  if (options.has_relative_tolerance())
    settings.tolerance.relative = options.relative_tolerance();
  if (options.has_absolute_tolerance())
    settings.tolerance.absolute = options.absolute_tolerance();
  return settings;
}

void RunSettings::applyTo(Compilation &compilation) const {
  records::RunOptions options;
  options.set_runs(runs);
  options.set_relative_tolerance(tolerance.relative);
  options.set_absolute_tolerance(tolerance.absolute);
  compilation.setRunOptions(options);
  compilation.setInputs(inputs);
}

QStringList testDataOf(const Compilation &compilation) {
  if (compilation.recipe().file().empty() || compilation.opened().format() != records::Opened::ONNX)
    return {};
  QStringList folders;
  for (const std::string &folder : testDataBeside(compilation.recipe().file()))
    folders << QString::fromStdString(folder);
  return folders;
}

} // namespace stairwell
