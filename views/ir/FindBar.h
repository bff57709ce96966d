#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "views/ir/CodePane.h"

#include <QFutureWatcher>
#include <QToolBar>

class QLabel;
class QLineEdit;

namespace stairwell {

/// A field for a pattern, with its two options.
class PatternBar : public QToolBar {
  Q_OBJECT

public:
  explicit PatternBar(const QString &prompt);

  /// Gives the field the focus, and `text` unless that is empty.
  void begin(const QString &text);
  /// With no stages.
  records::FindRequest request() const;
  void setRequest(const records::FindRequest &request);
  QRegularExpression expression() const;

Q_SIGNALS:
  void patternChanged();
  void returnPressed();

private:
  QLineEdit *field;
  QAction *matchCase, *regularExpression;
};

/// Finds text in a pane, on another thread.
class FindBar : public PatternBar {
  Q_OBJECT

public:
  FindBar();

  /// Call it again when the pane shows another text.
  void setPane(CodePane *searched);
  /// Selects the next (1) or previous (-1) match from the cursor, or the one at it (0).
  void step(int direction);
  bool isBusy() const { return isSearching; }

Q_SIGNALS:
  void wantsAllStages();
  void wantsLinesSelected(const std::vector<int> &lines);

protected:
  void keyPressEvent(QKeyEvent *event) override;
  void showEvent(QShowEvent *) override { search(false); }
  void hideEvent(QHideEvent *) override { search(false); }

private:
  struct Match {
    TextPosition begin, end;
  };

  void search(bool thenGo);

  CodePane *pane = nullptr;
  QLabel *tally;
  QFutureWatcher<std::vector<Match>> watcher;
  std::vector<Match> matches;
  bool isSearching = false, goesToFirst = false;
};

} // namespace stairwell
