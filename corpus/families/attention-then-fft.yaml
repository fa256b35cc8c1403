format: 1
title: An FFT of batch-first multi-head attention keeps its operand's order of batch dimensions
# A compiler that predicts strides (48, 4, 1) for the FFT fails its own assertion: the kernel returns
# (4, 16, 1). `--fault fft-contiguous-strides` plants that mistake in the built-in compiler.
inputs:
  tokens: {dtype: float32, size: [4, 12, 4], fill: normal, seed: 3}
  in_weight: {dtype: float32, size: [12, 4], fill: uniform, range: [-0.6, 0.6], seed: 4}
  in_bias: {dtype: float32, size: [12], fill: uniform, range: [-0.1, 0.1], seed: 5}
  out_weight: {dtype: float32, size: [4, 4], fill: uniform, range: [-0.5, 0.5], seed: 6}
  out_bias: {dtype: float32, size: [4], fill: uniform, range: [-0.1, 0.1], seed: 7}
graph: |
  mixed = scaled_dot_product_attention(tokens, tokens, tokens)

  # nn.MultiheadAttention(embed_dim=4, num_heads=2, batch_first=True), by its composite path.
  time_first = transpose(mixed, 1, 0)
  projected = linear(time_first, in_weight, in_bias)
  thirds = view(projected, [12, 4, 3, 4])
  lifted = unsqueeze(thirds, 0)
  swapped = transpose(lifted, 0, -2)
  stacked = squeeze(swapped, -2)
  packed = contiguous(stacked)
  q = select(packed, 0, 0)
  k = select(packed, 0, 1)
  v = select(packed, 0, 2)
  q_heads = view(q, [12, 8, 2])
  k_heads = view(k, [12, 8, 2])
  v_heads = view(v, [12, 8, 2])
  queries = transpose(q_heads, 0, 1)
  keys = transpose(k_heads, 0, 1)
  values = transpose(v_heads, 0, 1)
  scaled = mul(queries, 0.7071067811865476)
  keys_t = transpose(keys, -2, -1)
  scores = bmm(scaled, keys_t)
  weights = softmax(scores, -1)
  heads = bmm(weights, values)
  heads_t = transpose(heads, 0, 1)
  merged = contiguous(heads_t)
  rows = view(merged, [48, 4])
  out_rows = linear(rows, out_weight, out_bias)
  out = view(out_rows, [12, 4, 4])
  attended = transpose(out, 1, 0)

  spectrum = fft_fft(attended)
  magnitude = abs(spectrum)
  y = hardswish(magnitude)
outputs: [y]
expect:
  - {target: inductor, torch: "<=2.11", verdict: layout-assert}
