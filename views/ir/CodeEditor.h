#pragma once

#include "views/ir/CodeListing.h"

#include <QPlainTextEdit>
#include <QTimer>

#include <memory>

namespace stairwell {

class Completion;

/// A text editor for MLIR, with line numbers and marked errors. A long text loads a piece at a
/// time, and only the lines in sight are highlighted.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT

public:
  CodeEditor();

  /// How the text looked to its reader.
  struct Start {
    TextPosition anchor, cursor;
    /// The lines of the selected ops.
    std::vector<int> marked;
    int topLine = 0;
  };

  void load(std::shared_ptr<const CodeListing> listing, Start where);
  Completion &completion() const { return *names; }
  bool isLoading() const { return source != nullptr; }
  /// Lines count from 0.
  void setErrorLines(std::vector<int> lines);
  const std::vector<int> &errorLines() const { return errors; }
  void goTo(int line, int column);

protected:
  void resizeEvent(QResizeEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void loadMore();
  void showStart();
  void highlightLinesInSight();
  void placeGutter();
  void paintGutter();

  QWidget *gutter;
  Completion *names;
  QTimer loader, highlighter;
  std::shared_ptr<const CodeListing> source;
  int loadedLines = 0;
  Start start;
  QList<QTextEdit::ExtraSelection> selectedLines;
  std::vector<int> errors;
};

} // namespace stairwell
