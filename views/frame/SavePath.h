#pragma once

#include <QStringList>

class QWidget;

namespace stairwell {

/// Asks where to save; empty if the user cancels. Each filter ends in its one pattern, as in
/// "CSV (*.csv)", whose extension is added to a name that has none.
QString chooseSavePath(QWidget *parent, const QString &title, const QStringList &filters);

} // namespace stairwell
