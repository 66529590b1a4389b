#!/usr/bin/env bash
# The Action's first step. Puts $BINARY on the PATH of later steps, and names the cache of $JOB.
set -euo pipefail

fail() {
    echo "::error title=tlacert::$1"
    exit 2
}

# Of standard input. macOS has only the second program.
digest() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c -64
}

# On Windows, tar would take the drive of `D:\a` for a host.
temporary=$(cygpath "$RUNNER_TEMP" 2>/dev/null || echo "$RUNNER_TEMP")
folder=$(mktemp -d "$temporary/tlacert.XXXXXX")
given=$folder/given

case $BINARY in
https://* | http://*)
    [[ $SHA256 ]] || fail "the input 'binary' is a URL, so the input 'sha256' is required"
    curl --fail --silent --show-error --location --retry 3 --output "$given" --url "$BINARY" ||
        fail "the input 'binary' cannot be downloaded"
    ;;
*)
    [[ -f $BINARY ]] || fail "the input 'binary' names no file"
    cp -- "$BINARY" "$given"
    ;;
esac

found=$(digest <"$given")
[[ ! $SHA256 || $found == "$(tr A-F a-f <<<"$SHA256")" ]] ||
    fail "the checksum of 'binary' is $found, which is not the input 'sha256'"

case ${BINARY%%\?*} in
*.tar.gz) tar -xzf "$given" -C "$folder" ;;
*.zip) unzip -q "$given" -d "$folder" ;;
*)
    mkdir -p "$folder/plain/bin"
    [[ $RUNNER_OS == Windows ]] && name=tlacert.exe || name=tlacert
    install -m 755 "$given" "$folder/plain/bin/$name"
    ;;
esac

programs=("$folder"/*/bin)
version=$("${programs[0]}/tlacert" --version) || version=
[[ $version == "tlacert "* ]] || fail "the input 'binary' holds no tlacert that runs here"
echo "$version"
{ cygpath --windows "${programs[0]}" 2>/dev/null || echo "${programs[0]}"; } >>"$GITHUB_PATH"
echo "key=tlacert-$RUNNER_OS-$(digest <<<"$version $JOB")" >>"$GITHUB_OUTPUT"
