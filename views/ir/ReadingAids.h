#pragma once

#include "views/frame/Workbench.h"
#include "views/ir/CodePane.h"

namespace stairwell {

class EditPage;
class FindBar;

/// The commands for reading IR. Each acts on the pane that the user was last in.
class ReadingAids : public QObject {
  Q_OBJECT

public:
  ReadingAids(Workbench &workbench, std::array<CodePane *, 2> panes, FindBar &findBar,
              EditPage &editor);

  /// Call it when the panes show other texts.
  void startOver();
  /// The selected text, if it is part of one line.
  QString selectedWords() const;

private:
  void addFindCommands();
  void addMovingCommands();
  void setActive(CodePane *pane);
  void markSymbol(CodePane *pane, TextPosition position, bool thenGoToDefinition);
  void describe(CodePane *pane, TextPosition position, const QPoint &globalPoint);
  void goToSpan(CodePane *pane, const records::Span &span);
  void goToNextUse();
  void goToChange(int direction);
  void chooseFunction();
  void askForLine();
  void toggleRegion();

  Workbench &workbench;
  std::array<CodePane *, 2> panes;
  CodePane *active;
  FindBar &findBar;
  EditPage &editor;
  Channel symbolChannel, hoverChannel;
};

} // namespace stairwell
