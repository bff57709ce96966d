#include "views/run/RunSettings.h"

#include <QDir>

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
  QDir folder = QFileInfo(QString::fromStdString(compilation.recipe().file())).absoluteDir();
  QStringList names = folder.entryList({"test_data_set_*"}, QDir::Dirs, QDir::Name);
  std::ranges::sort(names, {}, [](const QString &name) { return std::pair(name.size(), name); });
  for (QString &name : names)
    name = folder.filePath(name);
  return names;
}

} // namespace stairwell
