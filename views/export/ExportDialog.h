#pragma once

#include "views/frame/Workbench.h"

#include <QDialog>

class QCheckBox;
class QComboBox;

class QLabel;
class QLineEdit;
class QProgressBar;

namespace stairwell {

/// Writes a stage's IR, the compiled model, or a bug report. It deletes itself when it closes.
class ExportDialog : public QDialog {
  Q_OBJECT

public:
  ExportDialog(QWidget *parent, Workbench &workbench);

  void accept() override;
  void reject() override;

Q_SIGNALS:
  void exported(const QStringList &files);

private:
  void listStages();
  void followFormat();
  void browse();
  void setWorking(bool isWorking);

  Workbench &workbench;
  Channel channel;
  QWidget *fields;
  QComboBox *format, *stage;
  QLineEdit *path, *prefix, *moreCpus, *moduleName;
  QCheckBox *weightsFile;
  QPushButton *target, *confirm;
  QLabel *explanation, *status, *problem;
  QProgressBar *progress;
  /// Unset until the user picks another stage than the format suggests.
  std::optional<int> chosenStage;
};

} // namespace stairwell
