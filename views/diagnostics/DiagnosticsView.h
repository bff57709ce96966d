#pragma once

#include "views/frame/View.h"

class QTextBrowser;

namespace stairwell {

/// The compiler's errors, warnings and notes, with links to their places.
class DiagnosticsView : public View {
  Q_OBJECT

public:
  explicit DiagnosticsView(Workbench &workbench);

Q_SIGNALS:
  /// Both count from 0.
  void wantsSourceText(int line, int column);

protected:
  void refresh() override;

private:
  QString htmlOf(const records::Diagnostic &diagnostic, int index) const;
  void follow(const QUrl &link);

  QTextBrowser *text;
  Placeholder *placeholder;
};

} // namespace stairwell
