#pragma once

#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace stairwell {

/// A strip that tells or offers something without stopping the user as a dialog would.
class Banner : public QWidget {
  Q_OBJECT

public:
  enum class Tone { Offer, Fault };

  Banner(const QString &name, Tone tone);

  /// Shows plain text and, if `buttonText` is not empty, a button that hides it and calls `act`.
  void showMessage(const QString &text, const QString &buttonText = {},
                   std::function<void()> act = {});
  /// One more such button, until the next message.
  void addButton(const QString &text, std::function<void()> act);
  /// Empty while hidden.
  QString message() const;

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  Tone tone;
  QLabel *label;
  QHBoxLayout *buttons;
};

} // namespace stairwell
