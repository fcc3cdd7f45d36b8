"""Exports a cross-encoder's published weights as int8 ONNX, for a mirror that holds no ONNX files: MODEL FOLDER."""

import os
import sys
import tempfile
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForSequenceClassification

name, folder = sys.argv[1], Path(sys.argv[2])
for file in ("tokenizer.json", "tokenizer_config.json"):
    hf_hub_download(name, file, local_dir=folder)

model = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation="eager").eval()
inputs = ["input_ids", "attention_mask"] + (["token_type_ids"] if model.config.model_type == "bert" else [])
sample = {input: torch.ones(2, 16, dtype=torch.long) for input in inputs}
with tempfile.TemporaryDirectory() as scratch:
    whole = f"{scratch}/model.onnx"
    axes = {input: {0: "batch", 1: "length"} for input in inputs}
    torch.onnx.export(
        model, (), whole, kwargs=sample, input_names=inputs, output_names=["logits"], dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(whole, folder / "model.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
