#include "app/window/WorkspaceFile.h"

#include <google/protobuf/util/json_util.h>

#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSaveFile>

namespace stairwell {
namespace {

constexpr int currentVersion = 1;

struct WorkspaceFile {
  Q_DECLARE_TR_FUNCTIONS(stairwell::WorkspaceFile)
};

void mapPaths(records::Workspace &workspace, const std::function<QString(const QString &)> &map) {
  auto replace = [&](std::string &path, size_t from = 0) {
    if (path.size() > from)
      path = path.substr(0, from) + map(QString::fromStdString(path.substr(from))).toStdString();
  };
  auto replaceAll = [&](records::Inputs &inputs) {
    replace(*inputs.mutable_data_folder());
    // Each is FILE or NAME=FILE.
    for (std::string &file : *inputs.mutable_files())
      replace(file, file.find('=') + 1);
  };
  replace(*workspace.mutable_recipe()->mutable_file());
  replaceAll(*workspace.mutable_inputs());
  if (workspace.recipe().has_inputs())
    replaceAll(*workspace.mutable_recipe()->mutable_inputs());
}

/// Opening a workspace runs its pipeline. These upstream passes start programs or write files that
/// their options name, or can call passes that do. Other passes may hold them in an option.
void switchOffPassesWithEffects(records::Pipeline &pipeline) {
  static const QRegularExpression withEffects(
      "gpu-module-to-binary|gpu-lower-to-|sparsifier|snapshot-op-locations|transform-interpreter");
  for (records::Step &step : *pipeline.mutable_steps())
    if (QString::fromStdString(step.pass()).contains(withEffects))
      step.set_disabled(true);
}

} // namespace

bool isWorkspacePath(const QString &path) {
  return path.endsWith(".stairwell", Qt::CaseInsensitive);
}

std::variant<records::Workspace, QString> readWorkspace(const QString &path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    return file.errorString();
  QJsonParseError syntax;
  QJsonDocument json = QJsonDocument::fromJson(file.readAll(), &syntax);
  if (json.isNull())
    return WorkspaceFile::tr("it is not JSON: %1 at byte %2")
        .arg(syntax.errorString())
        .arg(syntax.offset);
  // First, since a later version may have fields that this one does not know.
  int version = std::as_const(json)["version"].toInt();
  if (version != currentVersion)
    return version > currentVersion
               ? WorkspaceFile::tr("it has version %1, from a newer Stairwell").arg(version)
               : WorkspaceFile::tr("it has no version, so it is not a workspace");

  records::Workspace workspace;
  auto status =
      google::protobuf::util::JsonStringToMessage(json.toJson().toStdString(), &workspace);
  if (!status.ok())
    return QString::fromStdString(std::string(status.message()));
  if (workspace.recipe().file().empty())
    return WorkspaceFile::tr("it names no model");
  if (workspace.recipe().has_pipeline())
    switchOffPassesWithEffects(*workspace.mutable_recipe()->mutable_pipeline());
  QDir folder = QFileInfo(path).absoluteDir();
  mapPaths(workspace, [&](const QString &relative) {
    return QDir::cleanPath(folder.absoluteFilePath(relative));
  });
  return workspace;
}

QString writeWorkspace(const QString &path, records::Workspace workspace) {
  workspace.set_version(currentVersion);
  QDir folder = QFileInfo(path).absoluteDir();
  mapPaths(workspace, [&](const QString &other) {
    return folder.relativeFilePath(QFileInfo(other).absoluteFilePath());
  });
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.preserve_proto_field_names = true;
  std::string json;
  if (auto status = MessageToJsonString(workspace, &json, options); !status.ok())
    return QString::fromStdString(std::string(status.message()));

  QSaveFile file(path);
  bool isWritten =
      file.open(QIODevice::WriteOnly) && file.write(json.data(), json.size()) >= 0 && file.commit();
  return isWritten ? QString() : file.errorString();
}

} // namespace stairwell
