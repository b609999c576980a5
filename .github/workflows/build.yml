name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The bundle needs at least the C library of the system that built it, so it is built on an old one.
    container: ubuntu:22.04
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git xz-utils
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - run: python3 packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: roc-explorer-linux
          path: dist/roc-explorer-*
          compression-level: 0
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python packaging/dev.py test
      - if: runner.os == 'Windows'
        run: choco upgrade nsis --yes --no-progress
      - run: python packaging/build.py
      - run: python packaging/check_bundle.py
      - uses: actions/upload-artifact@v4
        with:
          name: roc-explorer-${{ matrix.os }}
          path: dist/roc-explorer-*
          compression-level: 0
          if-no-files-found: error

  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
          check-latest: true
      - run: >-
          sudo apt-get update && sudo apt-get install -y --no-install-recommends
          fonts-liberation fonts-wqy-microhei openbox poppler-utils postgresql xauth xclip xdotool xvfb
      - run: python packaging/versions.py newest

  oldest:
    runs-on: ubuntu-latest
    # Its Python, 3.11.2, is in wide use and has faults that later releases of 3.11 do not.
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: >-
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3-venv
          fonts-liberation fonts-wqy-microhei openbox poppler-utils postgresql xauth xclip xdotool xvfb
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: python3 packaging/versions.py oldest
