#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

namespace stairwell {

/// No meaning rests on red against green: what is added is blue, what is removed is orange.
struct Colors {
  /// Behind what a view draws.
  QColor canvas;
  /// Gutters, headers, group boxes and other things that stand off the canvas.
  QColor panel;
  QColor border;
  /// Grid lines, fainter than a border.
  QColor grid;
  QColor text;
  QColor dimText;
  /// Links, progress and the focus.
  QColor accent;
  /// The outline and the fill of what is selected, in every view.
  QColor selected, selectedFill;
  QColor added, addedFill;
  QColor removed, removedFill;
  QColor error, errorFill;
  QColor warning;
  QColor success;
};

inline QColor faded(QColor color, double opacity) {
  color.setAlphaF(static_cast<float>(opacity));
  return color;
}

/// The application's colours and fonts. Read them when painting; cache them only until changed().
class Theme : public QObject {
  Q_OBJECT

public:
  static Theme &instance();
  static const Colors &colors() { return instance().current; }
  /// A pale (or, in the dark theme, deep) fill for the `index`th kind of thing. Text reads on it.
  static QColor categoryFill(unsigned index);
  /// The strong colour that goes with categoryFill(index), for outlines, bars and text.
  static QColor category(unsigned index);
  static QFont codeFont();
  /// resources/icons/NAME.svg, drawn in the text colour of whichever theme is current.
  static QIcon icon(const QString &name);

  bool isDark() const { return dark; }
  /// Also sets the application's style and palette.
  void setDark(bool isDark);

Q_SIGNALS:
  void changed();

private:
  Theme();

  bool dark = false;
  Colors current;
};

} // namespace stairwell
