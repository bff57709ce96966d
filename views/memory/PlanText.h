#pragma once

#include "views/memory/Plan.h"

#include <QCoreApplication>

namespace stairwell {

/// What the views say about a plan. In HTML, links are `buffer:POSITION`, `step:STEP`, `op:ID` or
/// `budget:BYTES`.
class PlanText {
  Q_DECLARE_TR_FUNCTIONS(PlanText)

public:
  explicit PlanText(const Plan &plan) : plan(plan), record(plan.record()) {}

  static QString bytes(int64_t count);
  static QString strategyName(const std::string &strategy);

  /// The layout, its size and its distance from the bound, as one plain line.
  QString headline() const;
  /// The nodes that run at a step, as plain text; empty for a CSV file.
  QString stepLabel(int64_t step) const;

  QString overviewHtml() const;
  QString toolTipHtml(int buffer) const;
  QString detailsHtml(int buffer) const;

private:
  QString distanceFromBound() const;
  QString bufferLink(int buffer) const;
  QString stepLink(int64_t step) const;
  QString stepLinks(const google::protobuf::RepeatedField<int32_t> &steps) const;
  QString factsHtml(int buffer, int mostTensors) const;
  QString footprintRows() const;
  QString adviceHtml() const;
  QString keeperHtml(int buffer) const;
  QString violationHtml(const records::MemoryPlan::Violation &violation) const;
  static QString reason(records::MemoryPlan::Outsider::Reason reason);

  const Plan &plan;
  const records::MemoryPlan &record;
};

} // namespace stairwell
