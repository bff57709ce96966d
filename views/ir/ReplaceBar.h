#pragma once

#include "views/ir/FindBar.h"

class QPlainTextEdit;

namespace stairwell {

/// Finds and replaces text in an editor.
class ReplaceBar : public PatternBar {
  Q_OBJECT

public:
  explicit ReplaceBar(QPlainTextEdit &editor);

  /// With the editor's selection as the pattern, if that is part of one line.
  void beginWithSelection();
  /// Selects the next (1) or previous (-1) match, or the one at the cursor (0).
  void step(int direction);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  QString replaced(QString text) const;
  void replaceOne();
  void replaceAll();

  QPlainTextEdit &editor;
  QLineEdit *replacement;
  QLabel *tally;
};

} // namespace stairwell
