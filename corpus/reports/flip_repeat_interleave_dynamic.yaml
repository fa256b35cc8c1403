format: 1
title: flip_repeat_interleave_dynamic.py
inputs:
  x0: {dtype: float32, size: [3, 3], values: [0.4624912738800049, -0.16921773552894592, 0.3718835115432739, 1.4709035158157349, -0.15678347647190094, -2.871971607208252, 1.9053609371185303, -0.14565826952457428, -1.8826074600219727], dims: [dynamic, dynamic]}
graph: |
  t0 = t(x0) as method
  t1 = flatten.using_ints(t0) as method
  t2 = repeat_interleave.self_int(t1, 2)
  t3 = flip(t2, [0]) as method
outputs: [t3]
expect:
  - {target: inductor, torch: "<2.14.1", verdict: value}
  - {target: inductor, torch: ">=2.14.1", verdict: pass}
