# For a fork of LLVM: copy this to .github/workflows/lowproof.yml, and set the repository variable
# LOWPROOF_REPOSITORY to the OWNER/NAME that holds lowproof. A pull request then fails if it makes a
# function's CHECK lines wrong. Nothing of the pull request's is built or run.
# This file is checked with actionlint; it has not been run on GitHub.
name: lowproof

on:
  pull_request:
    paths: ["llvm/test/CodeGen/**"]

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates gh git
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.LOWPROOF_REPOSITORY }}
          path: lowproof
          persist-credentials: false
      - run: lowproof/ci/build
      # The merge of the pull request, and its first parent.
      - uses: actions/checkout@v4
        with:
          path: llvm-project
          fetch-depth: 2
          sparse-checkout: llvm/test/CodeGen
          persist-credentials: false
      - name: Review
        working-directory: llvm-project
        run: |
          git diff HEAD^ HEAD -- llvm/test/CodeGen |
            ../lowproof/build/lowproof review --markdown --allow-unproved |
            tee ../comment.md >>"$GITHUB_STEP_SUMMARY"
      # The token of a pull request from another repository cannot comment. The summary has the text.
      - name: Comment
        if: failure() && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: test ! -s comment.md || gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file comment.md
