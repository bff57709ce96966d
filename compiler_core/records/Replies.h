#pragma once

// Which reply answers which request, for the workers and their clients alike. A request that is not
// here has several kinds of reply, or none.

namespace stairwell::records {

template <typename Request>
struct Answered {};

template <typename Request>
using ReplyTo = typename Answered<Request>::Reply;

#define STAIRWELL_ANSWERED(RequestClass, ReplyClass)                                               \
  class RequestClass;                                                                              \
  class ReplyClass;                                                                                \
  template <>                                                                                      \
  struct Answered<RequestClass> {                                                                  \
    using Reply = ReplyClass;                                                                      \
  }

STAIRWELL_ANSWERED(AttributesRequest, Attributes);
STAIRWELL_ANSWERED(BlameRequest, Blame);
STAIRWELL_ANSWERED(CheckRequest, Diagnostics);
STAIRWELL_ANSWERED(CompareRequest, Comparison);
STAIRWELL_ANSWERED(DiffRequest, Diff);
STAIRWELL_ANSWERED(EditBaseRequest, EditBase);
STAIRWELL_ANSWERED(ExportRequest, Exported);
STAIRWELL_ANSWERED(FirstBadNodeRequest, FirstBadNode);
STAIRWELL_ANSWERED(FocusRequest, Focus);
STAIRWELL_ANSWERED(GraphRequest, Graph);
STAIRWELL_ANSWERED(HeatRequest, Heat);
STAIRWELL_ANSWERED(LineageRequest, Lineage);
STAIRWELL_ANSWERED(MeasureRequest, Measures);
STAIRWELL_ANSWERED(MemoryRequest, MemoryPlan);
STAIRWELL_ANSWERED(OpDetailsRequest, OpDetails);
STAIRWELL_ANSWERED(OpNamesRequest, OpNames);
STAIRWELL_ANSWERED(ParsePipelineRequest, Pipeline);
STAIRWELL_ANSWERED(PassCatalogRequest, PassCatalog);
STAIRWELL_ANSWERED(PatternHistoryRequest, PatternHistory);
STAIRWELL_ANSWERED(ProbeRequest, Probed);
STAIRWELL_ANSWERED(ProfileRequest, Profile);
STAIRWELL_ANSWERED(ReadSteeringRequest, Steering);
STAIRWELL_ANSWERED(ReduceRequest, Reduced);
STAIRWELL_ANSWERED(RemarksRequest, Remarks);
STAIRWELL_ANSWERED(RewritesRequest, Rewrites);
STAIRWELL_ANSWERED(RunRequest, RunResult);
STAIRWELL_ANSWERED(SampleRequest, HotCode);
STAIRWELL_ANSWERED(SchedulesRequest, Schedules);
STAIRWELL_ANSWERED(SetAttributeRequest, Step);
STAIRWELL_ANSWERED(SymbolRequest, Symbol);
STAIRWELL_ANSWERED(TextRequest, StageText);
STAIRWELL_ANSWERED(TrialRequest, Trial);

#undef STAIRWELL_ANSWERED

} // namespace stairwell::records
