#pragma once

#include "views/frame/Compilation.h"

#include <QGroupBox>

class QComboBox;
class QListWidget;

namespace stairwell {

/// Chooses the inputs that are compiled in, and their files.
class ConstantsBox : public QGroupBox {
  Q_OBJECT

public:
  explicit ConstantsBox(const Compilation &compilation);

  /// For the input that is chosen, in place of any file that it has.
  void addFile(const QString &path);
  void applyTo(records::Recipe &recipe) const;

private:
  QComboBox *input;
  QListWidget *constants;
};

} // namespace stairwell
