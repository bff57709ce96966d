#include "views/start/StartPage.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QAbstractButton>
#include <QDir>
#include <QPainter>
#include <QPushButton>

namespace stairwell {
namespace {

/// A title with a dim description: below it, or with no `lines` for that, beside it.
class Card : public QAbstractButton {
public:
  Card(const QString &title, QString detail, int lines) : detail(std::move(detail)), lines(lines) {
    setText(title);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override {
    return {0, (lines + 1) * fontMetrics().lineSpacing() + (lines ? 36 : 14)};
  }

protected:
  void paintEvent(QPaintEvent *) override {
    const Colors &colors = Theme::colors();
    bool isActive = underMouse() || hasFocus();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isActive ? colors.accent : colors.border);
    painter.setBrush(colors.canvas);
    if (lines || isActive)
      painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    QRect area = rect().adjusted(14, lines ? 14 : 7, -14, 0);
    painter.setPen(colors.dimText);
    if (lines) {
      painter.drawText(area.adjusted(0, fontMetrics().lineSpacing() + 6, 0, 0), Qt::TextWordWrap,
                       detail);
    } else {
      int room = area.width() - fontMetrics().horizontalAdvance(text()) - 24;
      painter.drawText(area, Qt::AlignRight,
                       fontMetrics().elidedText(detail, Qt::ElideMiddle, room));
    }
    QFont titleFont = font();
    titleFont.setBold(lines > 0);
    painter.setFont(titleFont);
    painter.setPen(lines ? colors.text : colors.accent);
    painter.drawText(area, 0, text());
  }

private:
  QString detail;
  int lines;
};

} // namespace

StartPage::StartPage(const QString &samplesFolder) : recentSection(new QWidget) {
  auto *logo = new QLabel;
  logo->setPixmap(QIcon(":/icons/stairwell.svg").pixmap(64, 64));
  auto *browse = new QPushButton(Theme::icon("open"), tr("Open a File…"));
  browse->setMinimumHeight(2 * fontMetrics().height() + 4);
  connect(browse, &QPushButton::clicked, this, &StartPage::wantsToBrowse);
  auto *top = new QGridLayout;
  top->setHorizontalSpacing(16);
  top->setVerticalSpacing(0);
  top->addWidget(logo, 0, 0, 2, 1);
  top->addWidget(makeHeading(tr("Stairwell"), 2.2), 0, 1);
  top->addWidget(makeDimLabel(tr("Follow a model down to machine code, one pass at a time.")), 1,
                 1);
  top->addWidget(browse, 0, 2, 2, 1);
  top->setColumnStretch(1, 1);

  auto *samples = new QGridLayout;
  samples->setSpacing(12);
  auto addSample = [&](const QString &file, const QString &title, const QString &detail) {
    const QString name = QFileInfo(file).baseName();
    QWidget *card = makeCard(title, detail, samplesFolder + '/' + name + '/' + file, 3);
    card->setObjectName("sample." + name);
    samples->addWidget(card, samples->count() / 3, samples->count() % 3);
  };
  addSample("digits.onnx", tr("Digit classifier"),
            tr("A small trained network with inputs to run it on. A good place to start."));
  addSample("residual.onnx", tr("Residual network"),
            tr("Three residual blocks, whose memory pool shows how buffers are reused."));
  addSample("attention.onnx", tr("Attention layer"),
            tr("A transformer encoder layer with a dynamic batch and length."));
  addSample("router.mlir", tr("JAX program"),
            tr("A router that picks two experts for each token, as JAX prints it in StableHLO."));
  addSample("tiling.mlir", tr("linalg with a transform script"),
            tr("A product that prints its result, and a script that tiles it, op by op."));
  addSample("edges.mlir", tr("TOSA filter"),
            tr("An integer convolution that finds the edges in a picture of unsigned bytes."));

  recentCards = stack(recentSection, {makeHeading(tr("Recent"), 1.1)});
  recentCards->addSpacing(8);

  auto *column = new QWidget;
  column->setMaximumWidth(54 * fontMetrics().height());
  auto *content = new QVBoxLayout(column);
  content->setSpacing(10);
  content->addStretch(2);
  content->addLayout(top);
  content->addSpacing(26);
  content->addWidget(makeHeading(tr("Samples"), 1.1));
  content->addLayout(samples);
  content->addSpacing(16);
  content->addWidget(recentSection);
  content->addSpacing(16);
  content->addWidget(makeDimLabel(tr(
      "You can also drop an ONNX model, an MLIR file, a log of pass dumps or a workspace here.")));
  content->addStretch(3);
  auto *page = new QHBoxLayout(this);
  page->addStretch();
  page->addWidget(column, 1);
  page->addStretch();
}

QWidget *StartPage::makeCard(const QString &title, const QString &detail, const QString &path,
                             int lines) {
  auto *card = new Card(title, detail, lines);
  // Queued, since opening a file replaces the cards of recent ones.
  connect(
      card, &QAbstractButton::clicked, this, [this, path] { Q_EMIT fileChosen(path); },
      Qt::QueuedConnection);
  return card;
}

void StartPage::setRecentFiles(const QStringList &paths) {
  constexpr int mostShown = 6;
  qDeleteAll(recentSection->findChildren<QAbstractButton *>());
  for (const QString &path : paths.mid(0, mostShown))
    recentCards->addWidget(makeCard(QFileInfo(path).fileName(), QFileInfo(path).path(), path, 0));
  recentSection->setVisible(!paths.empty());
}

} // namespace stairwell
