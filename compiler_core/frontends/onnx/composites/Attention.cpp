#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include <cmath>

using namespace mlir;

namespace stairwell::onnx {
namespace {

constexpr double masked = -std::numeric_limits<double>::infinity();

/// [batch, sequence, heads * size] as [batch, sequence, heads, size].
Expr splitHeads(const Expr &x, StringRef attribute, Expansion &e) {
  Size heads = e.intOf(attribute);
  Size size = e.divide(x.size(2), heads, attribute + " must be given, and divide the hidden size");
  return x.reshape({x.size(0), x.size(1), heads, size});
}

/// Where query heads share a key head, they get an axis of their own, along which keys broadcast.
struct HeadGroups {
  /// Of what broadcasts with [batch, heads, rows, columns].
  Expr split(const Expr &x) const {
    if (sharing == 1 || x.rank() < 3)
      return x;
    Shape before = x.sizes(0, x.rank() - 3), after = x.sizes(x.rank() - 2);
    if (x.size(-3) == 1)
      return x.unsqueeze(x.rank() - 3);
    Expr all = x.size(-3) == heads ? x : x.expand(join({before, heads, after}));
    return all.reshape(join({before, keyHeads, sharing, after}));
  }
  Expr shared(const Expr &keys) const { return sharing == 1 ? keys : keys.unsqueeze(2); }
  Expr joined(const Expr &x) const {
    return sharing == 1 ? x : x.reshape({x.size(0), heads, x.size(3), x.size(4)});
  }

  Size heads, keyHeads, sharing;
};

/// Scores in groups of heads, with the masks that have been applied to them.
class MaskedScores {
public:
  MaskedScores(const Expr &unmasked, const HeadGroups &groups, Expansion &e)
      : scores(unmasked), groups(groups), e(e) {
    Size queries = scores.size(-2), keys = scores.size(-1);
    if (Expr mask = e.input(3))
      applyGiven(mask);
    e.requireShape(e.input(6), "nonpad_kv_seqlen", scores.size(0));
    Expr lengths = e.input(6) ? e.input(6).along(0, 4) : Expr();
    if (lengths)
      keepOnly(e.iota(keys) < lengths);

    // How far each key is ahead of each query. With a cache, the queries are its newest entries.
    auto lead = [&] {
      Expr first = e.input(4) ? e.integer(e.input(4).size(2))
                   : lengths  ? lengths - queries
                              : e.integer(0);
      return e.iota(keys) - (e.iota(queries).unsqueeze(1) + first);
    };
    if (int64_t left = e.optionalInt("onnx.left_window_size").value_or(-1); left >= 0)
      keepOnly(lead() >= Size(-left));
    if (int64_t right = e.optionalInt("onnx.right_window_size").value_or(-1); right >= 0)
      keepOnly(lead() <= Size(right));
    // Alone, this mask leaves each query the first key, so no row needs looking at.
    if (e.flag("is_causal") && visible)
      keepOnly(lead() <= 0);
    else if (e.flag("is_causal"))
      scores = groups.split(lead() <= 0).choose(scores, masked);
  }

  /// `rows`, with zeros for each query that sees no key.
  Expr zeroedIfBlind(const Expr &rows) const {
    // A reduction of floats is a kernel, which can compute the mask instead of storing it.
    return visible ? (visible.cast(e.f32).reduce("ReduceMax", {-1}) > 0).choose(rows, 0) : rows;
  }

  Expr scores;

private:
  void applyGiven(Expr mask) {
    Size keys = scores.size(-1);
    bool isBool = mask.type().isInteger(1);
    e.require(isLessEqual(mask.size(-1), maxOf(keys, 1)), "attn_mask is longer than the keys");
    if (mask.rank() == 0)
      mask = mask.unsqueeze(0);
    // A mask that is too short leaves the last keys out, but a single column broadcasts.
    if (mask.size(-1) != 1)
      mask = mask.pad(Size(0), keys - mask.size(-1), isBool ? 0 : masked);
    e.requireBroadcastTo(mask, "attn_mask",
                         Shape{scores.size(0), groups.heads, scores.size(-2), keys});
    if (isBool)
      return keepOnly(mask);
    Expr bias = mask.cast(scores.type());
    scores = scores + groups.split(bias);
    visible = equal(bias, masked).apply("Not");
  }

  void keepOnly(const Expr &seen) {
    scores = groups.split(seen).choose(scores, masked);
    visible = visible ? visible & seen : seen;
  }

  const HeadGroups &groups;
  Expansion &e;
  Expr visible;
};

Exprs attention(Expansion &e) {
  Expr q = e.input(0), k = e.input(1), v = e.input(2);
  int64_t rank = q.rank(), shown = e.intOf("qk_matmul_output_mode");
  if (!e.checkRank(q, "Q", 3, 4) || !e.checkRank(k, "K", rank, rank) ||
      !e.checkRank(v, "V", rank, rank) ||
      !e.check(shown >= 0 && shown <= 3, "qk_matmul_output_mode must be from 0 to 3"))
    return {};
  if (rank == 3) {
    q = splitHeads(q, "q_num_heads", e).moveAxis(2, 1);
    k = splitHeads(k, "kv_num_heads", e).moveAxis(2, 1);
    v = splitHeads(v, "kv_num_heads", e).moveAxis(2, 1);
  }
  if (e.input(4))
    k = e.input(4).concat(k, 2);
  if (e.input(5))
    v = e.input(5).concat(v, 2);

  Size batch = q.size(0), heads = q.size(1), queries = q.size(2);
  if (!e.requireShape(k, "K", {batch, k.size(1), k.size(2), q.size(3)}) ||
      !e.requireShape(v, "V", {batch, k.size(1), k.size(2), v.size(3)}))
    return {};
  HeadGroups groups{heads, k.size(1),
                    e.divide(heads, k.size(1), "the key heads do not divide the query heads")};

  Expr wide = q.widened();
  std::optional<double> stated = e.optionalReal("scale");
  Expr scale = stated ? wide.like(*stated) : wide.like(q.size(3)).apply("Sqrt").apply("Reciprocal");
  Expr keys = groups.shared(k.cast(wide.type()));
  Expr products =
      matMul(groups.split(wide), keys.moveAxis(keys.rank() - 1, keys.rank() - 2)) * scale;
  double cap = e.real("softcap");
  Expr capped = cap > 0 ? (products / cap).apply("Tanh") * cap : products;
  MaskedScores masks(capped, groups, e);
  Expr weights = masks.scores.cast(e.typeOr("softmax_precision", wide.type()))
                     .apply("Softmax")
                     .cast(wide.type());
  // Until onnx 1.22, mode 1 meant the masked scores. Only such a model asks for it with no cap.
  Expr step = !e.wantsResult(3)       ? Expr()
              : shown == 0            ? groups.joined(products)
              : shown == 1 && cap > 0 ? groups.joined(capped)
              : shown < 3             ? groups.joined(masks.scores)
                                      : masks.zeroedIfBlind(groups.joined(weights));

  Expr y = masks.zeroedIfBlind(groups.joined(matMul(weights, groups.shared(v.cast(wide.type())))))
               .cast(q.type());
  if (rank == 3)
    y = y.moveAxis(1, 2).reshape({batch, queries, heads * y.size(3)});
  return {y, k, v, step ? step.cast(q.type()) : Expr()};
}

Exprs rotaryEmbedding(Expansion &e) {
  Expr input = e.input(0), positions = e.input(3);
  if (!e.checkRank(input, "X", 3, 4) || !e.checkRank(positions, "position_ids", 2, 2))
    return {};
  Expr x = input.rank() == 3 ? splitHeads(input, "num_heads", e) : input;
  Size rotated = e.flag("rotary_embedding_dim") ? Size(e.intOf("rotary_embedding_dim")) : x.size(3);
  Size half = e.divide(rotated, 2, "the rotated size must be even");
  if (!e.require(both(isLessEqual(0, rotated), isLessEqual(rotated, x.size(3))),
                 "rotary_embedding_dim is negative, or larger than a head"))
    return {};
  auto perHead = [&](const Expr &cache) {
    e.checkRank(cache, "a cache", positions ? 2 : 3, positions ? 2 : 3);
    e.require(isLessEqual(half, cache.size(-1)), "a cache has too few angles for each position");
    return (positions ? cache.gather(positions, 0) : cache)
        .slice(2, 0, half)
        .unsqueeze(input.rank() == 3 ? 2 : 1);
  };
  Expr cosine = perHead(e.input(1)), sine = perHead(e.input(2));

  bool interleaved = e.flag("interleaved");
  Expr a = interleaved ? x.slice(3, 0, rotated, 2) : x.slice(3, 0, half);
  Expr b = interleaved ? x.slice(3, 1, rotated, 2) : x.slice(3, half, rotated);
  Expr real = a * cosine - b * sine, imaginary = a * sine + b * cosine;
  Expr y = interleaved ? real.unsqueeze(4)
                             .concat(imaginary.unsqueeze(4), 4)
                             .reshape(join({x.sizes(0, 3), rotated}))
                       : real.concat(imaginary, 3);
  if (rotated != x.size(3))
    y = y.concat(x.slice(3, rotated, x.size(3)), 3);
  return {y.reshape(input.shape())};
}

} // namespace

void defineAttention(DefinitionTable &table) {
  table["Attention"] = attention;
  table["RotaryEmbedding"] = rotaryEmbedding;
}

} // namespace stairwell::onnx
