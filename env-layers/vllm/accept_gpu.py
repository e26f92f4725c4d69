"""Runs as a trial does. A GPU is used only if this succeeds on it."""

import torch
from vllm.vllm_flash_attn import flash_attn_varlen_func  # type: ignore[import-not-found]

for index in range(max(1, torch.cuda.device_count())):
    with torch.cuda.device(index):
        query, key, value = torch.randn(3, 16, 2, 64, device="cuda", dtype=torch.float16)
        bounds = torch.tensor([0, 16], device="cuda", dtype=torch.int32)
        flash = flash_attn_varlen_func(query, key, value, 16, bounds, 16, cu_seqlens_k=bounds)
        by_head = [part.transpose(0, 1).float() for part in (query, key, value)]
        plain = torch.nn.functional.scaled_dot_product_attention(*by_head).transpose(0, 1)
        if not torch.allclose(flash.float(), plain, atol=0.01):
            raise SystemExit("FlashAttention on the GPU disagrees with plain attention")
