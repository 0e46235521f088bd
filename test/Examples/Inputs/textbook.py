"""Runs an example, and compares its results with the textbook's formulas in f32.

Usage: textbook.py FOLDER COMMAND...

The command is `tile-run` or `tile-pack`, and its arguments are saved in the folder.
A formula returns what some of them should hold, by position.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np


def attend(q, k, v, seen, scale, d_out=None, cap=None):
    """Grouped heads of one sequence: the result and its log-sum-exp, or gradients."""
    group = len(q) // len(k)
    keys, values = (np.repeat(x, group, axis=0) for x in (k, v))
    scores = q @ keys.swapaxes(1, 2) * scale
    if cap:
        scores = cap * np.tanh(scores / cap)
    lse = np.logaddexp.reduce(np.where(seen, scores, -np.inf), axis=2, keepdims=True)
    weights = np.exp(np.where(seen, scores - lse, -np.inf))
    if d_out is None:
        return weights @ values, lse[..., 0]
    d_weights = d_out @ values.swapaxes(1, 2)
    d_scores = weights * (d_weights - (weights * d_weights).sum(2, keepdims=True))
    d_scores *= scale * (1 - (scores / cap) ** 2 if cap else 1)
    d_k, d_v = d_scores.swapaxes(1, 2) @ q, weights.swapaxes(1, 2) @ d_out
    shared = [x.reshape(len(k), group, *x.shape[1:]).sum(1) for x in (d_k, d_v)]
    return d_scores @ keys, *shared


def sequences(q, k, starts, key_starts, causal, packed):
    """For each one, the index of its queries, that of its keys, and its mask."""
    for s in range(len(starts) - 1 if packed else len(q)):
        own, theirs = (
            np.s_[0, :, x[s] : x[s + 1]] if packed else s for x in (starts, key_starts)
        )
        rows, columns = q[own].shape[1], k[theirs].shape[1]
        lead = columns - rows if causal else columns
        yield own, theirs, np.tri(rows, columns, lead, dtype=bool)


def attention_forward(arguments, causal=False, packed=False):
    q, k, v, out, lse, starts, key_starts, _, scale, gain = arguments
    out, lse = np.zeros_like(out), np.zeros_like(lse)
    for own, theirs, seen in sequences(q, k, starts, key_starts, causal, packed):
        out[own], lse[own] = attend(q[own], k[theirs], v[theirs], seen, scale)
    return {3: out * gain, 4: lse}


def attention_backward(arguments, causal=False, packed=False):
    q, k, v, _, d_out, _, _, _, _, starts, key_starts, _, _, scale = arguments
    d_q, d_k, d_v = map(np.zeros_like, (q, k, v))
    for own, theirs, seen in sequences(q, k, starts, key_starts, causal, packed):
        d_q[own], d_k[theirs], d_v[theirs] = attend(
            q[own], k[theirs], v[theirs], seen, scale, d_out[own]
        )
    return {6: d_q, 7: d_k, 8: d_v}


def attend_in_window(q, k, v, window, scale, cap, d_out=None):
    age = np.subtract.outer(*[np.arange(q.shape[1])] * 2)
    cap *= np.log(2).item()
    return attend(q, k, v, (age >= 0) & (age < window), scale * cap, d_out, cap)


def window_attention(arguments):
    return {3: attend_in_window(*arguments[:3], *arguments[4:])[0]}


def window_attention_backward(arguments):
    gradients = attend_in_window(*arguments[:3], *arguments[8:], arguments[4])
    return dict(enumerate(gradients, 5))


def decode(arguments):
    q, k, v, table, lengths, _, scale = arguments
    results = []
    for query, pages, length in zip(q, table, lengths, strict=True):
        keys, values = (np.hstack(cache[pages])[:, :length] for cache in (k, v))
        out, _ = attend(query[:, None], keys, values, True, scale * np.log(2).item())
        results.append(out[:, 0])
    return {5: np.stack(results)}


def mla_decode(arguments):
    q, cache, table, lengths, out, scale = arguments
    k, v = cache[:, None], cache[:, None, :, : out.shape[2]]
    return {4: decode([q, k, v, table, lengths, out, scale])[5]}


def gated_delta_rule(arguments):
    q, k, v, g, beta, out, state = arguments
    out, state = np.zeros_like(out), np.zeros_like(state)
    for t in range(q.shape[1]):
        state *= np.exp(g[:, t, None, None])
        news = beta[:, t, None, None] * (v[:, t, :, None] - state @ k[:, t, :, None])
        state += news * k[:, t, None, :]
        out[:, t] = (state @ q[:, t, :, None])[..., 0]
    return {5: out, 6: state}


def compare(name, actual, expected, share):
    """Each row may be off by a share of its own size and of a typical one's."""
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(actual[~finite], expected[~finite], name)
    actual, expected = (np.where(finite, x, 0) for x in (actual, expected))
    sizes = np.linalg.norm(expected, axis=-1)
    typical = sizes.mean() if sizes.size else 0
    errors = np.linalg.norm(actual - expected, axis=-1)
    np.testing.assert_array_less(errors, share * (sizes + typical) + 1e-5, name)


def main():
    folder, command = Path(sys.argv[1]), sys.argv[2:]
    folder.mkdir(exist_ok=True)

    def following(flag):
        return [command[at + 1] for at, word in enumerate(command) if word == flag]

    arguments, saves = [], {}
    for position, text in enumerate(following("--arg")):
        if "x" in text or text.startswith("[") or text.endswith(".npy"):
            saves[position] = folder / f"{position}.npy"
        arguments.append(None if position in saves else float(text))
    flags = [f"--save={position}={path}" for position, path in saves.items()]
    subprocess.run(command + flags, check=True)
    for position, path in saves.items():
        array = np.load(path)
        arguments[position] = array.astype("f4") if array.dtype == "f2" else array

    example = next(Path(word).stem for word in command if word.endswith(".mlir"))
    defines = following("-D")
    options = {name: True for name in ("causal", "packed") if f"{name}=true" in defines}
    # Gradients cancel against an O that was rounded.
    share = 0.02 if example.endswith("backward") else 0.008
    share = 0.04 if "input=f8E4M3FN" in defines else share
    for position, expected in globals()[example](arguments, **options).items():
        compare(f"argument {position}", arguments[position], expected, share)


if __name__ == "__main__":
    main()
