#pragma once

#include "views/run/InputChoice.h"

#include <QToolBar>

class QComboBox;
class QLineEdit;

namespace stairwell {

/// The row in which one input is given a file or typed values.
class InputEditor : public QToolBar {
  Q_OBJECT

public:
  InputEditor();

  /// `defaultName` says where the values come from when nothing is given.
  void setChoice(const InputChoice &choice, const QString &defaultName);

Q_SIGNALS:
  void chosen(const stairwell::InputChoice &choice);

private:
  void showKind();
  void browse();
  void announce();

  QComboBox *kind;
  QLineEdit *text;
  QAction *textAction, *browseAction;
};

} // namespace stairwell
