# Fuzzes in four shards each night, merges them, and fails for new or regressed findings, or for
# work that was not done. The merge judges both.
# The history of earlier nights lives in the Actions cache.
name: Nightly campaign

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

env:
  HISTORY: skew-out/history

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/skew/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.HISTORY }}
          key: history-${{ github.run_id }}
          restore-keys: history-
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          ./skew fuzz examples/nightly.yaml --shard "$SHARD/4" --seed "$GITHUB_RUN_ID" \
            --out "shards/$SHARD" || [[ $? == [14] ]]
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards/${{ matrix.shard }}
          retention-days: 3
          overwrite: true

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/skew/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.HISTORY }}
          key: history-${{ github.run_id }}
          restore-keys: history-
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        run: ./skew merge shards/* --out merged --history "$HISTORY"
      - name: Summarise
        if: always()
        run: cat merged/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ env.HISTORY }}
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: merged
          overwrite: true
