#pragma once

#include <QCoreApplication>

class QWidget;

namespace stairwell {

/// The language of the window: the one that was chosen, or else the system's.
class Languages {
  Q_DECLARE_TR_FUNCTIONS(stairwell::Languages)

public:
  /// To be called before any text is made.
  static void install();
  /// Asks for the language of the next start, and then has that said, in that language.
  static void choose(QWidget *parent, const std::function<void(const QString &)> &say);
};

} // namespace stairwell
