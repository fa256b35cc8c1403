#!/usr/bin/env bash
# Merges whichever shards there are into merged/, and says which are missing; `submit` starts it.
#SBATCH --job-name=skew-merge
#SBATCH --requeue
set -euo pipefail

exec "$1" merge shards/* --out merged
