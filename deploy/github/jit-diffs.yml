# For .github/workflows of a dotnet/runtime repository: diffs a pull request's JIT against its
# merge base's. It runs the pull request's code, so it may write nothing; jit-diffs-post.yml
# posts the result. Set the repository variable JITFARM_REPOSITORY to jitfarm's OWNER/NAME, and
# JITFARM_RUNNER to the label of an Ubuntu x64 runner with the disk space for the collections.
name: JIT diffs

on:
  pull_request:
    paths:
      - src/coreclr/jit/**

permissions:
  contents: read

concurrency:
  group: jit-diffs-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  JITFARM_STATE: ${{ github.workspace }}/state

jobs:
  diff:
    runs-on: ${{ vars.JITFARM_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          path: runtime
          fetch-depth: 0
          filter: blob:none
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.JITFARM_REPOSITORY }}
          path: jitfarm
          persist-credentials: false
      - name: Build jitfarm
        working-directory: jitfarm
        run: |
          sudo apt-get update
          grep -v '^#' deploy/packages.txt | xargs sudo apt-get install -y
          cmake -S . -B build -G Ninja
          cmake --build build --target jitfarm
          echo "$PWD/build" >> "$GITHUB_PATH"
      - name: Build the JITs and superpmi
        working-directory: runtime
        run: |
          sudo eng/common/native/install-dependencies.sh
          ./build.sh clr.alljits+clr.spmi -c Checked
      - name: Diff
        working-directory: runtime
        run: jitfarm asmdiffs
      - name: Check the gates
        if: ${{ !cancelled() }}
        run: >-
          jitfarm report --out out
          --fail-if-worse bytes=0.1%
          --fail-if-worse perfscore=0.1%,by=geomean-all
          --fail-if-worse misses=0.1%
      - name: Show the report
        if: ${{ !cancelled() }}
        run: cat out/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: jit-diffs
          path: out
