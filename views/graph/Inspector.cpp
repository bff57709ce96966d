#include "views/graph/Inspector.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/run/Histogram.h"

#include <QPainter>

namespace stairwell {
namespace {

constexpr size_t mostLinks = 12;

QString row(const QString &name, const QString &value) {
  return QString("<tr><td class=name>%1</td><td>%2</td></tr>").arg(name, value);
}

QString heading(const QString &text) {
  return "<tr><td class=heading colspan=2>" + text + "</td></tr>";
}

QString number(double value) { return QLocale().toString(value, 'g', 4); }

QString linkTo(const GraphIndex &nodes, int node, const QString &note = {}) {
  return QString("<a href='#%1'>%2</a> <span class=name>%3</span>")
      .arg(QString::number(node), escaped(nodes[node].title()), note);
}

QString lines(QStringList parts) {
  if (static_cast<size_t>(parts.size()) > mostLinks) {
    parts.resize(mostLinks);
    parts << "…";
  }
  return parts.join("<br>");
}

} // namespace

Inspector::Inspector() {
  setObjectName("graph.inspector");
  setFrameShape(NoFrame);
  setOpenLinks(false);
  document()->setDocumentMargin(8);
  connect(this, &QTextBrowser::anchorClicked, this,
          [this](const QUrl &link) { Q_EMIT nodeChosen(link.fragment().toInt()); });
}

void Inspector::showNode(const GraphIndex &nodes, int node, const records::OpDetails &details) {
  const Colors &colors = Theme::colors();
  document()->setDefaultStyleSheet(
      QString(".name { color: %1; padding-right: 12px; white-space: pre }"
              ".heading { font-weight: bold; padding-top: 8px }"
              "a { color: %2; text-decoration: none }")
          .arg(colors.dimText.name(), colors.accent.name()));
  clear();

  QString html = "<b>" + escaped(nodes[node].title()) + "</b> <span class=name>" +
                 escaped(details.name()) + "</span><table cellspacing=2>";
  QStringList names, sources, users, results;
  for (const std::string &name : nodes[node].names())
    names << escaped(name);
  for (const records::Graph::Source &input : nodes[node].inputs())
    sources << linkTo(nodes, input.node(),
                      input.output() < 0
                          ? QString()
                          : escaped(nodes[input.node()].outputs(input.output()).label()));
  for (int user : nodes.usersOf(node))
    users << linkTo(nodes, user);
  for (const records::Graph::Output &output : nodes[node].outputs())
    results << (output.type().find_first_of("*?") == std::string::npos
                    ? escaped(output.type())
                    : escaped(output.label()) + " <span class=name>" + escaped(output.type()) +
                          "</span>");
  if (nodes[node].kind() == GraphIndex::Node::GROUP)
    html +=
        row(tr("Nodes"), QLocale().toString(static_cast<qlonglong>(nodes.leavesOf(node).size())));
  for (const auto &[name, parts] : {std::pair{tr("Name"), names},
                                    {tr("From"), sources},
                                    {tr("Gives"), results},
                                    {tr("To"), users}})
    if (!parts.isEmpty())
      html += row(name, lines(parts));

  if (!details.attributes().empty())
    html += heading(tr("Attributes"));
  for (const records::OpDetails::Field &attribute : details.attributes())
    html += row(escaped(attribute.name()), escaped(attribute.value()));
  for (int weight = 0; weight < details.weights_size(); ++weight)
    html += weightSection(details.weights(weight), weight);
  setHtml(html + "</table>");
}

QString Inspector::weightSection(const records::OpDetails::Weight &weight, int position) {
  QString html = heading(escaped(weight.name())) + row(tr("Type"), escaped(weight.type()));
  if (weight.elided())
    return html + row(tr("Values"), tr("not available"));
  if (weight.not_finite() > 0)
    html +=
        row(tr("NaN or infinite"), QLocale().toString(static_cast<qlonglong>(weight.not_finite())));
  if (weight.not_finite() == weight.count())
    return html;
  if (weight.minimum() == weight.maximum())
    return html + row(tr("Value"), number(weight.minimum()));
  html += row(tr("Range"), tr("%1 to %2").arg(number(weight.minimum()), number(weight.maximum())));
  html += row(tr("Mean"), number(weight.mean()) + " ± " + number(weight.deviation()));
  html += row(tr("Zeros"), tr("%L1 of %L2").arg(weight.zeros()).arg(weight.count()));

  constexpr QSize size(192, 36);
  QImage picture(size * devicePixelRatioF(), QImage::Format_ARGB32_Premultiplied);
  picture.setDevicePixelRatio(devicePixelRatioF());
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  drawBars(painter, QRectF({}, size),
           {weight.histogram().data(), weight.histogram().data() + weight.histogram_size()});
  painter.end();
  QString address = QString("histogram:%1").arg(position);
  document()->addResource(QTextDocument::ImageResource, address, picture);
  return html + row({}, QString("<img src='%1'>").arg(address));
}

} // namespace stairwell
