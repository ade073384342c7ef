import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from engine.nets.attention import attention


@given(
    queries=st.sampled_from([1, 7, 300]),
    keys=st.sampled_from([1, 9, 400]),
    group=st.integers(1, 3),
    biased=st.booleans(),
    dtype=st.sampled_from([torch.float32, torch.bfloat16]),
)
def test_every_path_is_attention(queries, keys, group, biased, dtype):
    torch.manual_seed(0)
    q, (k, v) = torch.randn(2, 3 * group, queries, 8), torch.randn(2, 2, 3, keys, 8)
    bias = torch.randn(2, queries, keys) * biased
    found = attention(q.to(dtype), k.to(dtype), v.to(dtype), bias.to(dtype) if biased else None)
    expected = F.scaled_dot_product_attention(q, k, v, bias[:, None], enable_gqa=True)
    torch.testing.assert_close(found.float(), expected, atol=0.06, rtol=0)
