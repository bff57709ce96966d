#pragma once

#include "views/frame/Compilation.h"

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace stairwell {

class ConstantsBox;

/// Fixes named sizes, input shapes and constant inputs, and chooses the machine to compile for. It
/// deletes itself when it closes.
class TargetDialog : public QDialog {
  Q_OBJECT

public:
  TargetDialog(QWidget *parent, Compilation &compilation);

  void accept() override;

private:
  void addSizeFields(QFormLayout &form);

  Compilation &compilation;
  std::map<std::string, QSpinBox *> dims;
  std::map<std::string, QLineEdit *> shapes;
  ConstantsBox *constants;
  QSpinBox *threads;
  QLineEdit *cpu, *triple, *budget;
  QLabel *problem;
};

/// The recipe's target and fixed sizes, in a few words.
QString describeTarget(const records::Recipe &recipe);

} // namespace stairwell
