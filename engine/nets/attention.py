"""Scaled dot-product attention, by whichever way is faster on the device."""

import torch
import torch.nn.functional as F

_SCORES_AT_ONCE = 1 << 19  # about what a core's cache holds


def attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, bias: torch.Tensor | None = None
) -> torch.Tensor:
    """q is [batch, heads, queries, d]; k and v may have fewer heads.

    bias is [batch, queries, keys].
    """
    batch, heads, keys, size = k.shape
    group = q.shape[1] // heads
    # Query heads that share a key head become more rows, which spares copying the keys.
    rows = q.reshape(batch, heads, -1, size)
    if bias is not None:
        bias = bias[:, None].repeat(1, 1, group, 1).expand(batch, heads, -1, -1)
    if q.device.type != "cpu" or q.dtype != torch.bfloat16:
        return F.scaled_dot_product_attention(rows, k, v, bias).reshape(q.shape)
    # torch's fused kernel runs at the speed of float32 on most processors with bfloat16.
    # Plain products take half as long, and a fifth as long with gradients.
    step = max(torch.get_num_threads(), _SCORES_AT_ONCE // (rows.shape[2] * keys))
    start, beta = (q.new_zeros(batch, heads, 1, 1), 0) if bias is None else (bias, 1)
    parts = (x.flatten(0, 1).split(step) for x in (start, rows, k, v))
    mixed = [
        torch.baddbmm(b_, q_, k_.mT, beta=beta, alpha=size**-0.5).softmax(-1).bmm(v_)
        for b_, q_, k_, v_ in zip(*parts, strict=True)
    ]
    return (torch.cat(mixed) if len(mixed) > 1 else mixed[0]).view(q.shape)
