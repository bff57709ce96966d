#include "app/window/WorkspaceFile.h"

#include "views/frame/ReplaceFile.h"

#include <QCoreApplication>
#include <QFile>

namespace stairwell {

std::variant<records::Workspace, QString> readWorkspace(const QString &path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    return file.errorString();
  auto result = parseWorkspace(file.readAll().toStdString(), path.toStdString());
  if (auto *problem = std::get_if<std::string>(&result))
    return QString::fromStdString(*problem);
  return std::get<records::Workspace>(std::move(result));
}

QString writeWorkspace(const QString &path, records::Workspace workspace) {
  std::string json = workspaceJson(std::move(workspace), path.toStdString());
  if (json.empty())
    return QCoreApplication::translate("stairwell::Document", "it cannot be written as JSON");
  return replaceFile(path, QByteArray::fromStdString(json), /*spared=*/path);
}

} // namespace stairwell
