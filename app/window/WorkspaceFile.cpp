#include "app/window/WorkspaceFile.h"

#include "views/frame/ReplaceFile.h"

#include <google/protobuf/util/json_util.h>

#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>

namespace stairwell {
namespace {

constexpr int currentVersion = 1;

struct WorkspaceFile {
  Q_DECLARE_TR_FUNCTIONS(stairwell::WorkspaceFile)
};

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

void mapPaths(records::Workspace &workspace, const std::function<QString(const QString &)> &map) {
  auto replace = [&](std::string &path, size_t from = 0) {
    if (path.size() > from)
      path = path.substr(0, from) + map(QString::fromStdString(path.substr(from))).toStdString();
  };
  auto replaceAll = [&](records::Inputs &inputs) {
    replace(*inputs.mutable_data_folder());
    for (std::string &file : *inputs.mutable_files()) {
      size_t start = startOfPath(file);
      replace(file, start);
      if (start > file.find('=') + 1 && !startsLikeAPath(file.substr(start)))
        file.insert(start, "./");
    }
  };
  replace(*workspace.mutable_recipe()->mutable_file());
  replaceAll(*workspace.mutable_inputs());
  if (workspace.recipe().has_inputs())
    replaceAll(*workspace.mutable_recipe()->mutable_inputs());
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
  return replaceFile(path, QByteArray::fromStdString(json));
}

QStringList switchOffPassesWithEffects(records::Recipe &recipe) {
  // Anywhere in a step, since some passes take a pipeline as an option.
  static const QRegularExpression withEffects(
      "gpu-module-to-binary|gpu-lower-to-[a-z-]*|sparsifier|snapshot-op-locations|"
      "transform-interpreter|transform-preload-library");
  QStringList names;
  for (int index = 0; index < recipe.pipeline().steps_size(); ++index) {
    records::Step &step = *recipe.mutable_pipeline()->mutable_steps(index);
    QRegularExpressionMatch match = withEffects.match(QString::fromStdString(step.pass()));
    if (match.hasMatch() && !step.disabled()) {
      step.set_disabled(true);
      names << match.captured();
    }
  }
  return names;
}

} // namespace stairwell
