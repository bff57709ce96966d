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
  /// For work under way, which does not make the view an empty one.
  void showProgress(const QString &title);
  /// Empty while hidden.
  QString message() const;

Q_SIGNALS:
  void emptinessChanged(bool isEmpty);

protected:
  bool event(QEvent *event) override;
  bool eventFilter(QObject *watched, QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;

private:
  QString heading, body;
};

} // namespace stairwell
