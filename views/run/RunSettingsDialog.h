#pragma once

#include "views/run/RunSettings.h"

#include <QDialog>

#include <functional>

class QFormLayout;
class QLabel;

namespace stairwell {

/// Edits how random values and images become inputs, how runs are timed, and the tolerance.
class RunSettingsDialog : public QDialog {
  Q_OBJECT

public:
  RunSettingsDialog(RunSettings current, const records::Signature &signature, QWidget *parent);

  const RunSettings &settings() const { return edited; }
  /// Stays open, with a message, if a field cannot be read.
  void accept() override;

private:
  using Numbers = std::vector<double>;

  void addHeading(const QString &text);
  void addInteger(const QString &name, const QString &label, int value,
                  std::function<void(int)> store);
  void addChoice(const QString &name, const QString &label, const QStringList &choices, int value,
                 std::function<void(int)> store);
  /// A field for a list of numbers, whose length must be one of `counts`.
  void addNumbers(const QString &name, const QString &label, const Numbers &values,
                  const QString &hint, std::vector<size_t> counts,
                  std::function<void(const Numbers &)> store);
  void addRandomFields(const records::Signature &signature);
  void addImageFields();

  RunSettings edited;
  QFormLayout *form;
  QLabel *problem;
  /// Each stores its field, and returns what is wrong with it, if anything.
  std::vector<std::function<QString()>> readers;
};

} // namespace stairwell
