#!/usr/bin/env bash
# One shard of a campaign; `submit` starts it. A task that is requeued, after preemption or by hand,
# resumes in its folder. Shortly before its time limit it is told to wind up.
#SBATCH --job-name=skew
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -euo pipefail
program=$1 campaign=$2 shards=$3 seed=$4
index=${SLURM_ARRAY_TASK_ID:?}
out=shards/$index

# To run a finished shard again would begin another night.
if grep -qs '"finished": true' "$out/run.json"; then
  exit 0
fi

"$program" fuzz "$campaign" --shard "$index/$shards" --seed "$seed" --out "$out" &
fuzzer=$!
# Slurm sends its SIGTERM to the fuzzer too, and this shell must outlast that.
trap 'kill -TERM $fuzzer' USR1
trap : TERM
code=0
while kill -0 $fuzzer 2>/dev/null; do
  code=0
  wait $fuzzer || code=$?
done

# Findings, and what was left unchecked, are for the merge to judge.
exit $((code == 1 || code == 4 ? 0 : code))
