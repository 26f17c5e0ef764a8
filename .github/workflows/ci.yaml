name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # This includes a full run of the corpus, which alone can find a stale gap.
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # Of all the modules, this one needs the newest Go.
          go-version-file: corpus/karpenterv1/go.mod
          cache-dependency-path: "**/go.sum"
      - name: Cache tools and servers
        uses: actions/cache@v4
        with:
          path: ~/.cache/unhook
          key: unhook-gate-${{ runner.os }}-${{ hashFiles('hack/tool', 'envtest/internal/assets/assets.go', '.ci/run') }}
          restore-keys: unhook-gate-${{ runner.os }}-
      - run: bash .ci/run
        env:
          CHROMIUM: google-chrome

  parity:
    name: parity (${{ matrix.shard }}/${{ strategy.job-total }})
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: corpus/karpenterv1/go.mod
          cache-dependency-path: "**/go.sum"
      - name: Cache the server
        uses: actions/cache@v4
        with:
          path: ~/.cache/unhook
          key: unhook-parity-${{ runner.os }}-${{ hashFiles('envtest/internal/assets/assets.go') }}
      # `go run` would turn exit status 2 into 1.
      - run: go build -o "$RUNNER_TEMP/unhook" ./hack/unhook
      - name: Compare the targets on a real server
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >-
          "$RUNNER_TEMP/unhook" check corpus --engine envtest --shard "$SHARD" --output github
          --report "markdown=$GITHUB_STEP_SUMMARY" --report junit=reports/parity.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: parity-${{ matrix.shard }}
          path: reports
