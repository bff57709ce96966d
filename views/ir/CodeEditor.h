#pragma once

#include "views/ir/CodeListing.h"

#include <QPlainTextEdit>
#include <QTimer>

#include <memory>

namespace stairwell {

/// A text editor for MLIR, with line numbers and marked errors. A long text loads a piece at a
/// time, and only the lines in sight are highlighted.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT

public:
  CodeEditor();

  /// Puts the cursor at the start of `line` once all is loaded.
  void load(std::shared_ptr<const CodeListing> listing, int line);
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
  void highlightLinesInSight();
  void placeGutter();
  void paintGutter();

  QWidget *gutter;
  QTimer loader, highlighter;
  std::shared_ptr<const CodeListing> source;
  int loadedLines = 0, startLine = 0;
  std::vector<int> errors;
};

} // namespace stairwell
