# Builds the packages for each system, and tries them there. For a tag, drafts a release of them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      # The built-in modules are compiled in as they are checked out.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The rechecker's hash depends on the compiler.
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: pip install --constraint packaging/requirements.txt maturin
      - run: python packaging/build.py

      - id: package
        run: echo "file=$(find dist -name 'tlacert-[0-9]*.tar.gz' -o -name 'tlacert-[0-9]*.zip')" >>"$GITHUB_OUTPUT"
      - name: Recheck the committed certificates with the archive's program
        uses: ./
        with:
          binary: ${{ steps.package.outputs.file }}
          paths: proofs
          frozen: true
      - name: Search afresh with the wheel's program
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          pip --python "$RUNNER_TEMP/venv" install --no-index dist/*.whl
          cp -R proofs "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          [[ $RUNNER_OS == Windows ]] && programs=venv/Scripts || programs=venv/bin
          "$programs/tlacert" check proofs

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
      - run: |
          mkdir dist
          mv built/*/tlacert-* dist
          sort -k 2 built/*/SHA256SUMS >dist/SHA256SUMS
          cd dist
          sha256sum --check SHA256SUMS
          # This fails if the tag is not the version that was built.
          ls tlacert-"${GITHUB_REF_NAME#v}"-*.whl
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "tlacert ${GITHUB_REF_NAME#v}" ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
