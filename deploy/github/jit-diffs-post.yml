# Posts the result of jit-diffs.yml. A pull request from a fork gets no token that may write, so
# this runs afterwards, from the default branch, and runs none of the pull request's code.
name: Post JIT diffs

on:
  workflow_run:
    workflows: [JIT diffs]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write
  statuses: write

jobs:
  post:
    if: contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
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
      - uses: actions/download-artifact@v4
        with:
          name: jit-diffs
          path: ${{ runner.temp }}/out
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Post
        env:
          GITHUB_TOKEN: ${{ github.token }}
          COMMIT: ${{ github.event.workflow_run.head_sha }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          DETAILS: ${{ github.event.workflow_run.html_url }}
        # The event names no pull request for a fork. One that has moved on gets no comment.
        run: |
          number=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f head="$HEAD" \
            --jq 'map(select(.head.sha == env.COMMIT))[0].number // 0')
          jitfarm post --pr "$number" --commit "$COMMIT" --details-url "$DETAILS" "$RUNNER_TEMP/out"
