#pragma once

#include "views/frame/Workbench.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;

namespace stairwell {

/// Gives an attribute of all selected ops one value, as an edit. It deletes itself when it closes.
class AttributeDialog : public QDialog {
  Q_OBJECT

public:
  AttributeDialog(QWidget *parent, Workbench &workbench);

  /// It stays open until the value has been found to fit.
  void accept() override;

private:
  Workbench &workbench;
  Channel channel;
  const records::Stage stage;
  const std::vector<int> ops;
  QComboBox *name;
  QLineEdit *value;
  QLabel *problem;
};

} // namespace stairwell
