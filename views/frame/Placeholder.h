#pragma once

#include <QWidget>

namespace stairwell {

/// Covers its parent with a centred message while there is nothing to show, and says why.
class Placeholder : public QWidget {
  Q_OBJECT

public:
  /// Starts hidden, and follows the size of `covered` by itself.
  explicit Placeholder(QWidget *covered);

  /// Both are shown as plain text.
  void showMessage(const QString &title, const QString &detail = {});
  /// Empty while hidden.
  QString message() const;

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;

private:
  QString heading, body;
};

} // namespace stairwell
