# Every night: the long tests, and for each target a campaign that goes on from the night before and
# sums up what is new and what is fixed. To test a fork of LLVM in place of Debian's llc-22, set the
# repository's variables LLVM_REPOSITORY (owner/name) and LLVM_REF, and for a private fork the secret
# LLVM_TOKEN. This file is checked with actionlint; it has not been run on GitHub.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      repository:
        description: A fork of LLVM, as owner/name
      ref:
        description: Its branch, tag or commit

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

env:
  FORK: ${{ inputs.repository || vars.LLVM_REPOSITORY }}
  FORK_REF: ${{ inputs.ref || vars.LLVM_REF }}

jobs:
  tests:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ci/test --full

  llc:
    if: inputs.repository || vars.LLVM_REPOSITORY
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: |
          apt-get update -qq
          apt-get install -y -qq git ca-certificates cmake ninja-build g++ python3 ccache
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.FORK }}
          ref: ${{ env.FORK_REF }}
          token: ${{ secrets.LLVM_TOKEN || github.token }}
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: ccache-${{ github.run_id }}
          restore-keys: ccache-
      - name: Build
        run: |
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON \
            -DLLVM_CCACHE_BUILD=ON -DLLVM_TARGETS_TO_BUILD='AArch64;AMDGPU;ARM;RISCV;X86'
          ninja -C build llc opt llvm-reduce
          tar -C build -czf fork.tar.gz bin/llc bin/opt bin/llvm-reduce
      - uses: actions/upload-artifact@v4
        with:
          name: fork
          path: fork.tar.gz

  campaign:
    needs: llc
    if: ${{ !cancelled() && needs.llc.result != 'failure' }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: aarch64, target: aarch64 }
          - { name: gfx900, target: "amdgcn:gfx900" }
          - { name: riscv64, target: "riscv64:generic-rv64:+m" }
          - { name: thumb, target: thumbv8.1m.main }
          - { name: x86, target: x86_64 }
    env:
      # Each fork and branch is compared with its own last night.
      NIGHT: night-${{ matrix.name }}-${{ inputs.repository || vars.LLVM_REPOSITORY }}@${{ inputs.ref || vars.LLVM_REF }}@
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          ci/install-packages ci/packages.d/*.txt
          ci/build
      - uses: actions/download-artifact@v4
        if: env.FORK
        with:
          name: fork
      - uses: actions/cache/restore@v4
        with:
          path: night
          key: ${{ env.NIGHT }}${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ env.NIGHT }}
      - name: Campaign and triage
        env:
          TARGET: ${{ matrix.target }}
          LOWPROOF: build/lowproof
        run: |
          llc="llc-22"
          if [[ $FORK ]]; then
            mkdir fork && tar -C fork -xzf fork.tar.gz
            llc=$PWD/fork/bin/llc
          fi
          ci/nightly night "$llc" --target "$TARGET" --time 7200 >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: night
          key: ${{ env.NIGHT }}${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: campaign-${{ matrix.name }}
          path: night
