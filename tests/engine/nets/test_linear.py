from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from engine.device import choose_device
from engine.nets.linear import make_linear

DEVICE = choose_device()


@pytest.mark.skipif(DEVICE.kernels == "plain", reason="oneDNN's kernels are for x86")
@pytest.mark.parametrize(
    ("kernels", "dtype", "tolerance"),
    [("packed", torch.float32, 1e-5), ("int8", torch.float32, 0.03), ("int8", DEVICE.dtype, 0.03)],
)
@given(rows=st.integers(1, 40), biased=st.booleans(), gelu=st.booleans())
def test_fast_layers_match_plain_ones_despite_outliers(
    kernels, dtype, tolerance, rows, biased, gelu
):
    torch.manual_seed(rows)
    weight, bias = torch.randn(48, 96), torch.randn(48) if biased else None
    x = torch.randn(2, rows, 96).to(dtype)
    x[..., 5] *= 50
    x[0, 0] = 0
    before = x.clone()
    layer = make_linear(weight, bias, replace(DEVICE, dtype=dtype, kernels=kernels))
    expected = F.linear(x.float(), weight, bias)
    expected = F.gelu(expected, approximate="tanh") if gelu else expected
    assert (layer(x, gelu) - expected).norm() < tolerance * expected.norm()
    assert torch.equal(x, before)


@pytest.mark.skipif(DEVICE.kernels == "plain", reason="oneDNN's kernels are for x86")
@pytest.mark.parametrize("dtype", [torch.float32, DEVICE.dtype])
@given(rows=st.integers(1, 40), outputs=st.sampled_from([48, 64]), gelu=st.booleans())
def test_gradients_pass_through_eight_bits(dtype, rows, outputs, gelu):
    torch.manual_seed(rows)
    weight, x = torch.randn(outputs, 96) / 10, torch.randn(rows, 96, requires_grad=True)
    slope = torch.randn(rows, outputs) * 1e-6
    slope[:, 5] *= 50
    found, expected = (
        torch.autograd.grad(
            make_linear(weight, None, device, trainable=True)(x.to(device.dtype), gelu), x, slope
        )[0]
        for device in (
            replace(DEVICE, dtype=dtype, kernels="int8"),
            replace(DEVICE, dtype=torch.float32, kernels="plain"),
        )
    )
    assert (found - expected).norm() < 0.04 * expected.norm()
