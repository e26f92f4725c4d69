"""Runs inside the sandbox. A newly built layer is kept only if this succeeds."""

import flash_attn.cute  # type: ignore[import-not-found]  # noqa: F401
import torch
from sklearn.linear_model import LinearRegression
from transformers import LlamaConfig, LlamaForCausalLM
from vllm import SamplingParams  # type: ignore[import-not-found]
from vllm.v1.sample.ops.topk_topp_sampler import apply_top_k_top_p  # type: ignore[import-not-found]

torch.manual_seed(0)
sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
logits = LlamaForCausalLM(LlamaConfig(vocab_size=8, **sizes))(torch.tensor([[1, 2, 3]])).logits[0].detach()
kept = apply_top_k_top_p(logits.clone(), torch.tensor([SamplingParams(top_k=2).top_k] * 3), None)
if kept.isfinite().sum(dim=1).tolist() != [2, 2, 2] or not torch.equal(kept.argmax(dim=1), logits.argmax(dim=1)):
    raise SystemExit("vLLM's sampler did not keep the two likeliest tokens")

if abs(LinearRegression().fit([[0], [1], [2]], [1, 3, 5]).coef_[0] - 2) > 1e-9:
    raise SystemExit("scikit-learn does not work with this layer's numpy")
