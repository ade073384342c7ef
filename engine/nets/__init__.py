"""Forward passes of the pretrained models, straight from their safetensors files.

They share prefixes, skip padding and use pre-packed weights, which general-purpose model code
cannot. The tests hold each to the output of `transformers`.
"""
