#!/usr/bin/env bash
# Merges whichever shards there are into merged/, and exits 4 if any is missing or was cut short;
# `submit` starts it.
#SBATCH --job-name=skew-merge
#SBATCH --requeue
set -euo pipefail

exec "$1" merge shards/* --out merged
