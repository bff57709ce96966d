#include "views/frame/SavePath.h"

#include <QFileDialog>

namespace stairwell {

QString chooseSavePath(QWidget *parent, const QString &title, const QStringList &filters) {
  QFileDialog dialog(parent, title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  auto takeSuffix = [&](const QString &filter) {
    dialog.setDefaultSuffix(filter.section('.', -1).chopped(1));
  };
  takeSuffix(filters.front());
  QObject::connect(&dialog, &QFileDialog::filterSelected, takeSuffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

} // namespace stairwell
