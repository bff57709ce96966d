#pragma once

#include "views/frame/Commands.h"
#include "views/pipeline/OpenPass.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace stairwell {

/// The filters of the open pass's rewrites, and the commands that step through them.
class RewriteBar : public QWidget {
  Q_OBJECT

public:
  RewriteBar(OpenPass &pass, Selection &selection, Commands &commands);

private:
  void addCommands(Commands &commands);
  void fill();
  void say(const QString &message);

  OpenPass &pass;
  Selection &selection;
  QComboBox *patterns;
  QLineEdit *words;
  QLabel *cycle;
  bool isFiltering = false;
};

} // namespace stairwell
