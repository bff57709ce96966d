#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

/// [batch, sequence, heads * size] as [batch, heads, sequence, size].
Expr byHead(const Expr &x, Size heads, Expansion &e) {
  Size size = e.divide(x.size(2), heads, "the heads do not divide the hidden size");
  return x.reshape({x.size(0), x.size(1), heads, size}).moveAxis(2, 1);
}

/// The standard op, with its result as [batch, sequence, heads * size]. A scale of 0 is none.
Expr attend(const Expr &q, const Expr &k, const Expr &v, const Expr &mask, Expansion &e) {
  SmallVector<NamedAttribute> attributes = e.inherited({"softcap"});
  if (e.real("scale") != 0)
    attributes.push_back(e.floatAttr("scale", e.real("scale")));
  Expr y = q.apply("Attention", {k, v, mask}, attributes);
  return y.moveAxis(1, 2).reshape({y.size(0), y.size(2), y.size(1) * y.size(3)});
}

/// `bias`, or nothing but zeros, with -inf where a key is not `seen`.
Expr limited(const Expr &bias, const Expr &seen) {
  return bias ? seen.choose(bias, -std::numeric_limits<double>::infinity()) : seen;
}

/// Which keys a padding mask keeps, in a shape that broadcasts with the scores. A vector holds
/// each sample's end and then, perhaps, each one's start.
Expr keptBy(const Expr &mask, Size batch, Size queries, Size keys, Expansion &e) {
  e.checkRank(mask, "the mask", 1, 3);
  if (mask.rank() > 1) {
    e.requireShape(mask, "the mask",
                   mask.rank() == 2 ? Shape{batch, keys} : Shape{batch, queries, keys});
    return (mask > 0).reshape({batch, 1, mask.rank() == 2 ? 1 : queries, keys});
  }
  Expr bounds = mask.cast(e.i64), kept = e.iota(keys) < bounds.slice(0, 0, batch).along(0, 4);
  if (mask.size(0) == batch * 2)
    return kept & (e.iota(keys) >= bounds.slice(0, batch, batch * 2).along(0, 4));
  e.requireShape(mask, "the mask", batch);
  return kept;
}

/// With the padding mask and the attention bias of Attention and MultiHeadAttention.
Expr attendPadded(const Expr &q, const Expr &k, const Expr &v, const Expr &mask, Expr bias,
                  Expansion &e) {
  Size queries = q.size(2), keys = k.size(2);
  if (mask) {
    Expr penalty = keptBy(mask, q.size(0), queries, keys, e)
                       .choose(e.number(0, e.f32), e.real("mask_filter_value"));
    bias = bias ? bias.cast(e.f32) + penalty : penalty;
  }
  if (e.flag("unidirectional"))
    bias = limited(bias, e.iota(keys) <= e.iota(queries).unsqueeze(1) + (keys - queries));
  return attend(q, k, v, bias, e);
}

Exprs attention(Expansion &e) {
  Expr x = e.input(0), weights = e.input(1), past = e.input(4);
  if (!e.checkRank(x, "the input", 3, 3) || !e.checkRank(weights, "the weights", 2, 2) ||
      !e.checkRank(past, "past", 5, 5) ||
      !e.requireShape(e.input(2), "the bias", weights.size(1)) ||
      !e.check(!e.flag("do_rotary") && !e.flag("past_present_share_buffer"),
               "do_rotary and past_present_share_buffer are not supported"))
    return {};
  Shape widths(llvm::to_vector_of<Size>(integersAttribute(e.composite, "qkv_hidden_sizes")));
  if (widths.empty())
    widths.assign(3, e.divide(weights.size(1), 3, "the weights are not three equal parts"));
  if (!e.check(widths.size() == 3, "qkv_hidden_sizes needs three sizes") ||
      !e.require(isEqual(widths[0] + widths[1] + widths[2], weights.size(1)),
                 "qkv_hidden_sizes do not add up to the weights"))
    return {};
  SmallVector<Expr> parts;
  Size first = 0;
  for (Size width : widths) {
    Expr y = matMul(x, weights.slice(1, first, first + width));
    parts.push_back(byHead(e.input(2) ? y + e.input(2).slice(0, first, first + width) : y,
                           e.intOf("num_heads"), e));
    first = first + width;
  }
  Expr k = past ? past.at(0, 0).concat(parts[1], 2) : parts[1];
  Expr v = past ? past.at(0, 1).concat(parts[2], 2) : parts[2];
  return {attendPadded(parts[0], k, v, e.input(3), e.input(5), e),
          e.wantsResult(1) ? k.unsqueeze(0).concat(v.unsqueeze(0), 0) : Expr()};
}

Exprs multiHeadAttention(Expansion &e) {
  Expr query = e.input(0), bias = e.input(3);
  if (!e.check(e.input(1) && e.input(2), "packed queries, keys and values are not supported") ||
      !e.checkRank(query, "the query", 3, 3) || !e.checkRank(e.input(1), "the key", 3, 4) ||
      !e.checkRank(e.input(2), "the value", e.input(1).rank(), e.input(1).rank()))
    return {};
  Size heads = e.intOf("num_heads"), hidden = query.size(2);
  bool isProjected = e.input(1).rank() == 4;
  Size valueWidth = isProjected ? heads * e.input(2).size(3) : e.input(2).size(2);
  e.requireShape(bias, "the bias", hidden * 2 + valueWidth);
  auto part = [&](unsigned index) {
    Expr x = e.input(index);
    if (index > 0 && isProjected)
      return x;
    Size first = hidden * int64_t{index};
    return byHead(bias ? x + bias.slice(0, first, first + x.size(2)) : x, heads, e);
  };
  Expr k = e.input(6) ? e.input(6).concat(part(1), 2) : part(1);
  Expr v = e.input(7) ? e.input(7).concat(part(2), 2) : part(2);
  return {attendPadded(part(0), k, v, e.input(4), e.input(5), e), k, v};
}

/// The positions of each sample's tokens, given those of all or only the first.
Expr positionsFrom(const Expr &given, Size batch, Size length, Expansion &e) {
  bool isOffset = given.rank() < 2 || (given.count() == 1 && length != 1);
  Expr positions = given.cast(e.i64);
  return (isOffset ? positions.reshape({}) + e.iota(length) : positions).expand({batch, length});
}

Exprs rotaryEmbedding(Expansion &e) {
  Expr x = e.input(0), cosines = e.input(2);
  if (!e.checkRank(x, "the input", 3, 4) || !e.checkRank(cosines, "cos_cache", 2, 2) ||
      !e.check(!e.flag("is_packed_batching") && e.real("scale") == 1,
               "is_packed_batching and a scale are not supported"))
    return {};
  SmallVector<NamedAttribute> attributes = e.inherited({"interleaved", "rotary_embedding_dim"});
  // With no number of heads, each is as wide as the angles reach.
  Expr heads = x;
  if (x.rank() == 3) {
    Size count = e.flag("num_heads") ? Size(e.intOf("num_heads"))
                                     : e.divide(x.size(2), cosines.size(1) * 2,
                                                "the angles do not divide the hidden size");
    heads = byHead(x, count, e);
  }
  Expr y = heads.apply(
      "RotaryEmbedding",
      {cosines, e.input(3), positionsFrom(e.input(1), x.size(0), heads.size(2), e)}, attributes);
  return {x.rank() == 3 ? y.moveAxis(1, 2).reshape(x.shape()) : y};
}

/// A cache of `length` entries: each sample's first `kept` of `past`, then `added`, then zeros.
Expr updatedCache(const Expr &past, const Expr &added, const Expr &kept, Size length,
                  Expansion &e) {
  Expr all = (past ? past.concat(added, 2) : added).pad({0, 0}, {1, 0});
  Size rows = all.size(2), caches = all.size(0) * all.size(1);
  Expr at = e.iota(length), start = kept.along(0, 3);
  Expr row =
      (at < start).choose(at, (at - start + (rows - 1 - added.size(2))).apply("Min", {rows - 1}));
  Expr firstRows = (e.iota(caches) * rows).reshape({all.size(0), all.size(1), 1});
  return all.reshape({caches * rows, all.size(3)}).gather(firstRows + row, 0);
}

Exprs groupQueryAttention(Expansion &e) {
  Expr query = e.input(0), past = e.input(3);
  Size heads = e.intOf("num_heads"), keyHeads = e.intOf("kv_num_heads");
  if (!e.checkRank(query, "the query", 3, 3) || !e.checkRank(e.input(1), "the key", 3, 3) ||
      !e.checkRank(e.input(2), "the value", 3, 3) || !e.checkRank(past, "past_key", 4, 4) ||
      !e.check(bool(e.input(1)) == bool(e.input(2)) && bool(past) == bool(e.input(4)),
               "keys and values go together") ||
      !e.check(e.intOf("smooth_softmax") != 1 && e.flag("causal"),
               "only causal attention with a plain softmax is supported") ||
      !e.check(!e.flag("do_rotary") || (e.input(7) && e.input(8)), "do_rotary needs its caches"))
    return {};
  Expr q = byHead(query, e.input(1) ? heads : heads + keyHeads * 2, e);
  Expr k = e.input(1) ? byHead(e.input(1), keyHeads, e) : q.slice(1, heads, heads + keyHeads);
  Expr v = e.input(1) ? byHead(e.input(2), keyHeads, e) : q.slice(1, heads + keyHeads, q.size(1));
  q = q.slice(1, 0, heads);

  // The sizes of the new entries, since those of the past ones are often left open.
  Size batch = q.size(0), queries = q.size(2), pastLength = past ? past.size(2) : 0;
  auto cacheOf = [&](const Expr &given, StringRef name) {
    Shape shape{batch, keyHeads, pastLength, q.size(3)};
    return given && e.requireShape(given, name, shape) ? given.reshape(shape) : Expr();
  };
  Size total = e.single(e.input(6)), length = maxOf(total, pastLength);
  e.require(isLessEqual(queries, total), "total_sequence_length is less than the new tokens");
  e.require(isEqual(e.input(5).count(), batch), "seqlens_k needs one length for each sample");
  // A first prompt starts at 0, and may be padded at its end.
  Expr ends = e.input(5).cast(e.i64).reshape(batch) + 1;
  Expr kept = equal(e.integer(total), queries).choose(0, ends - queries);
  e.requireEach((kept >= 0) & (kept <= pastLength) & (ends <= length) & (ends > 0),
                "seqlens_k does not fit the past and the new tokens");
  Expr positions = kept.unsqueeze(1) + e.iota(queries);

  if (e.flag("do_rotary")) {
    std::optional<int64_t> angles = e.input(7).size(-1).constant();
    if (!e.check(angles.has_value(), "cos_cache needs a fixed number of angles"))
      return {};
    Expr at = e.input(9) ? positionsFrom(e.input(9), batch, queries, e) : positions;
    for (Expr *x : {&q, &k})
      *x = x->apply("RotaryEmbedding", {e.input(7), e.input(8), at},
                    {e.intAttr("interleaved", e.flag("rotary_interleaved")),
                     e.intAttr("rotary_embedding_dim", 2 * angles.value_or(0))});
  }
  k = updatedCache(cacheOf(past, "past_key"), k, kept, length, e);
  v = updatedCache(cacheOf(e.input(4), "past_value"), v, kept, length, e);

  Expr age = positions.reshape({batch, 1, queries, 1}) - e.iota(length);
  Expr seen = (age >= 0) & (e.iota(length) < ends.along(0, 4));
  if (int64_t window = e.intOf("local_window_size"); window >= 0)
    seen = seen & (age < Size(window));
  Expr bias = e.input(10) ? e.input(10).pad(Size(0), length - e.input(10).size(-1)) : Expr();
  return {attend(q, k, v, limited(bias, seen), e), k, v};
}

} // namespace

void defineMicrosoftAttentionLayers(DefinitionTable &table) {
  table["microsoft.Attention"] = attention;
  table["microsoft.GroupQueryAttention"] = groupQueryAttention;
  table["microsoft.MultiHeadAttention"] = multiHeadAttention;
  table["microsoft.RotaryEmbedding"] = rotaryEmbedding;
}

} // namespace stairwell::onnx
