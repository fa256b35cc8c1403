format: 1
title: vmap_grad_index_select_scaled.py
dims: dynamic
inputs:
  x0: {dtype: float32, size: [5, 3], values: [-0.7782180309295654, 0.4032409191131592, -0.8726842999458313, 0.3324691355228424, -0.4457080662250519, -0.9303467869758606, 0.16543357074260712, -0.19347986578941345, 0.3100864589214325, 0.9193135499954224, -0.9810500144958496, -1.1353667974472046, -1.947869062423706, 1.2570531368255615, 0.43542733788490295]}
  c1: {dtype: int64, size: [2], values: [1, 2], role: constant}
  c2: {dtype: float32, size: [2], values: [0.5, 2.0], role: constant}
graph: |
  t0 = select.int(x0, 1, 0)
  t1 = select.int(x0, 1, 1)
  t2 = select.int(x0, 1, 2)
  t3 = movedim.int(t0, 0, 0)
  t4 = movedim.int(t1, 0, 0)
  t5 = movedim.int(t2, 0, 0)
  t6 = stack([t3, t4, t5], dim=1)
  t7 = expand(c1, [5, 2])
  t8 = gather(t6, 1, t7)
  t9 = mul.Tensor(t8, c2)
  t10 = sum.dim_IntList(t9, [1]) as method
  t11 = ones_like(t10, memory_format=preserve_format)
  t12 = unsqueeze(t11, 1)
  t13 = view(t12, [5, 1])
  t14 = expand(t13, [5, 2])
  t15 = mul.Tensor(t14, c2)
  t16 = zeros([3], dtype=float32)
  t17 = clone(t16, memory_format=preserve_format)
  t18 = expand(t17, [5, 3])
  t19 = index_add(t18, 1, c1, t15)
  t20 = select.int(t19, 1, 0)
  t21 = select.int(t19, 1, 1)
  t22 = select.int(t19, 1, 2)
  t23 = select_backward(t22, [5, 3], 1, 2)
  t24 = select_backward(t21, [5, 3], 1, 1)
  t25 = add.Tensor(t23, t24)
  t26 = select_backward(t20, [5, 3], 1, 0)
  t27 = add.Tensor(t25, t26)
outputs: [t27, t10]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
