format: 1
title: half_jacfwd_cpp_error.py
inputs:
  x0: {dtype: float16, size: [3, 3], values: [0.348876953125, 0.31787109375, 0.10662841796875, 0.35546875, 0.47900390625, 0.169189453125, 0.42626953125, 0.5693359375, 0.44189453125]}
  c1: {dtype: int64, size: [1], values: [9], role: constant}
graph: |
  t0 = clone(c1)
  t1 = detach(t0)
  t2 = cumsum(t1, 0) as method
  t3 = slice.Tensor(t2, start=0, end=-1)
  t4 = neg(t3) as method
  unbind.int(t4) as method
  t5 = new_zeros(x0, [9, 9])
  t6 = diagonal(t5) as method
  fill_.Scalar(t6, 1)
  t7 = view(t5, [9, 3, 3])
  t8 = alias(x0)
  t9 = sum(t8) as method
  t10 = sum.dim_IntList(t7, [1, 2]) as method
  t11 = add.Tensor(t8, t9)
  t12 = select.int(t10, 0, 0)
  t13 = view(t10, [9, 1, 1])
  t14 = add.Tensor(t7, t13)
  t15 = prod(t8) as method
  t16 = alias(t8)
  t17 = ones([], dtype=float16)
  t18 = expand(t17, [])
  t19 = view(t16, [-1])
  t20 = ones([1], dtype=float16)
  t21 = slice.Tensor(t19, start=0, end=8)
  t22 = cat([t20, t21])
  t23 = cumprod(t22, 0)
  t24 = slice.Tensor(t19, start=1, end=9)
  t25 = flip(t24, [0])
  t26 = cat([t20, t25])
  t27 = cumprod(t26, 0)
  t28 = flip(t27, [0])
  t29 = mul.Tensor(t23, t28)
  t30 = mul.Tensor(t18, t29)
  t31 = view(t30, [3, 3])
  t32 = mul.Tensor(t31, t7)
  t33 = sum.dim_IntList(t32, [1, 2])
  t34 = add.Tensor(t8, t15)
  t35 = select.int(t33, 0, 0)
  t36 = view(t33, [9, 1, 1])
  t37 = add.Tensor(t7, t36)
  t38 = mm(t34, t11)
  t39 = alias(t34)
  t40 = alias(t11)
  t41 = matmul(t39, t14)
  t42 = matmul(t37, t40)
  t43 = add.Tensor(t42, t41)
  t44 = sum(t8) as method
  t45 = sum.dim_IntList(t7, [1, 2]) as method
  t46 = add.Tensor(t8, t44)
  t47 = select.int(t45, 0, 0)
  t48 = view(t45, [9, 1, 1])
  t49 = add.Tensor(t7, t48)
  t50 = mm(t38, t46)
  t51 = alias(t38)
  t52 = alias(t46)
  t53 = matmul(t51, t49)
  t54 = matmul(t43, t52)
  t55 = add.Tensor(t54, t53)
  t56 = sum(t50) as method
  t57 = sum.dim_IntList(t55, [1, 2]) as method
  t58 = alias(t56)
  t59 = movedim.int(t57, 0, -1) as method
  t60 = split_with_sizes(t59, [9], dim=-1)
  t61 = unflatten.int(t60, -1, [3, 3])
outputs: [t61]
expect:
  - {target: inductor, verdict: compile-error}
