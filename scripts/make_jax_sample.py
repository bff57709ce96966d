"""Writes the JAX sample of the start page. Run it with `scripts/python tests`."""

from pathlib import Path

import jax
import jax.numpy as jnp

CHECKOUT = Path(__file__).resolve().parents[1]


def route(tokens: jax.Array, gate: jax.Array, experts: jax.Array) -> tuple[jax.Array, jax.Array]:
    shares, chosen = jax.lax.top_k(jax.nn.softmax(tokens @ gate), 2)
    answers = jax.nn.relu(jnp.einsum("td,tkde->tke", tokens, experts[chosen]))
    load = jnp.zeros(len(experts), int).at[chosen].add(1)
    return (answers * shares[..., None]).sum(1), load


if __name__ == "__main__":
    lowered = jax.jit(route).lower(*map(jnp.zeros, [(16, 32), (32, 8), (8, 32, 32)]))
    text = lowered.as_text(debug_info=True).replace(f"{CHECKOUT}/", "")
    (CHECKOUT / "resources/samples/router/router.mlir").write_text(text)
