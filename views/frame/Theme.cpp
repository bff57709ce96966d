#include "views/frame/Theme.h"

#include <QApplication>
#include <QFile>

#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QStyleFactory>
#include <QSvgRenderer>
#include <QToolTip>

#include <array>

namespace stairwell {
namespace {

constexpr Colors lightColors{.canvas = QColor(255, 255, 255),
                             .panel = QColor(244, 245, 248),
                             .border = QColor(211, 215, 223),
                             .grid = QColor(232, 234, 239),
                             .text = QColor(31, 35, 43),
                             .dimText = QColor(113, 120, 134),
                             .accent = QColor(47, 99, 216),
                             .selected = QColor(130, 71, 214),
                             .selectedFill = QColor(233, 223, 251),
                             .added = QColor(28, 113, 216),
                             .addedFill = QColor(229, 241, 254),
                             .removed = QColor(200, 98, 8),
                             .removedFill = QColor(255, 241, 226),
                             .error = QColor(200, 35, 51),
                             .errorFill = QColor(253, 229, 231),
                             .warning = QColor(166, 110, 0),
                             .success = QColor(13, 128, 112)};

constexpr Colors darkColors{.canvas = QColor(27, 29, 35),
                            .panel = QColor(36, 39, 46),
                            .border = QColor(58, 62, 73),
                            .grid = QColor(44, 47, 56),
                            .text = QColor(220, 223, 230),
                            .dimText = QColor(140, 147, 161),
                            .accent = QColor(106, 155, 255),
                            .selected = QColor(190, 150, 255),
                            .selectedFill = QColor(64, 50, 98),
                            .added = QColor(96, 170, 255),
                            .addedFill = QColor(27, 44, 66),
                            .removed = QColor(240, 160, 80),
                            .removedFill = QColor(58, 43, 30),
                            .error = QColor(255, 120, 128),
                            .errorFill = QColor(72, 34, 40),
                            .warning = QColor(232, 190, 90),
                            .success = QColor(84, 200, 180)};

// Ordered so that neighbours differ for every kind of colour vision.
int hueOf(unsigned index) {
  constexpr std::array hues{214, 32, 172, 330, 52, 246, 12, 192, 96, 292};
  return hues[index % hues.size()];
}

/// Draws an SVG at any scale, putting the theme's colour in place of `currentColor`.
class TintedIcon : public QIconEngine {
public:
  explicit TintedIcon(QByteArray svg) : svg(std::move(svg)) {}

  QIconEngine *clone() const override { return new TintedIcon(svg); }

  void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State) override {
    painter->save();
    painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 0.85);
    QSvgRenderer(QByteArray(svg).replace("currentColor", Theme::colors().text.name().toLatin1()))
        .render(painter, rect);
    painter->restore();
  }

  QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap &result = drawn[{size.width(), size.height(), mode, Theme::instance().isDark()}];
    if (!result.isNull())
      return result;
    result = QPixmap(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

private:
  QByteArray svg;
  std::map<std::tuple<int, int, QIcon::Mode, bool>, QPixmap> drawn;
};

QPalette paletteOf(const Colors &colors) {
  QPalette palette(colors.panel, colors.panel);
  palette.setColor(QPalette::Base, colors.canvas);
  palette.setColor(QPalette::AlternateBase, colors.panel);
  palette.setColor(QPalette::Mid, colors.border);
  palette.setColor(QPalette::Midlight, colors.grid);
  palette.setColor(QPalette::Highlight, colors.selectedFill);
  palette.setColor(QPalette::Link, colors.accent);
  palette.setColor(QPalette::LinkVisited, colors.selected);
  palette.setColor(QPalette::PlaceholderText, colors.dimText);
  palette.setColor(QPalette::ToolTipBase, colors.canvas);
  QColor disabled = colors.dimText;
  disabled.setAlpha(170);
  for (QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                   QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, colors.text);
    palette.setColor(QPalette::Disabled, role, disabled);
  }
  return palette;
}

QByteArray resource(const QString &path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

Theme::Theme() : current(lightColors) {}

Theme &Theme::instance() {
  static Theme theme;
  return theme;
}

QColor Theme::categoryFill(unsigned index) {
  return instance().dark ? QColor::fromHsl(hueOf(index), 85, 62)
                         : QColor::fromHsl(hueOf(index), 190, 224);
}

QColor Theme::category(unsigned index) {
  return instance().dark ? QColor::fromHsl(hueOf(index), 165, 168)
                         : QColor::fromHsl(hueOf(index), 175, 96);
}

QFont Theme::codeFont() {
  // Not QFontDatabase's fixed font, which is proportional where there is no desktop theme.
  QFont font("monospace");
  font.setStyleHint(QFont::Monospace);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

QIcon Theme::icon(const QString &name) {
  return QIcon(new TintedIcon(resource(":/icons/" + name + ".svg")));
}

void Theme::setDark(bool isDark) {
  dark = isDark;
  current = dark ? darkColors : lightColors;
  // Otherwise a style sheet takes back any font that is set on a widget after its first polish.
  QApplication::setAttribute(Qt::AA_UseStyleSheetPropagationInWidgetStyles);
  // Only Fusion follows a palette on every desktop.
  qApp->setStyleSheet({});
  QApplication::setStyle(QStyleFactory::create("Fusion"));
  QApplication::setPalette(paletteOf(current));
  QToolTip::setPalette(QApplication::palette());
  qApp->setStyleSheet(QString::fromUtf8(resource(":/window.qss")));
  Q_EMIT changed();
}

} // namespace stairwell
