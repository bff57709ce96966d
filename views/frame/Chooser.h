#pragma once

#include <QDialog>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

#include <functional>

class QLineEdit;
class QTreeView;

namespace stairwell {

/// A list that narrows as the user types: the command palette, and the lists of functions, passes
/// and stages. It appears at the top of the window, and deletes itself when it closes.
class Chooser : public QDialog {
  Q_OBJECT

public:
  struct Choice {
    QString name;
    /// Shown dimmed beside the name, and searched too.
    QString detail;
  };

  /// `choose` gets a position in `choices`.
  Chooser(QWidget *parent, const QString &prompt, const std::vector<Choice> &choices,
          std::function<void(int)> choose);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void narrow(const QString &typed);

  QStandardItemModel model;
  QSortFilterProxyModel filter;
  QLineEdit *field;
  QTreeView *list;
};

} // namespace stairwell
