#!/usr/bin/env bash
# The Action's main step. Runs `tlacert check` on $PATHS, and prints its annotations.
set -euo pipefail

words=(check --format github "--archive=$ARCHIVE")

add_lines() {
    local line
    while read -r line; do
        if [[ $line ]]; then words+=("$line"); fi
    done <<<"${1//$'\r'/}"
}

case $FROZEN in
true) words+=(--frozen) ;;
# Otherwise the certificates of deleted modules would stay in the cache for ever.
false) words+=(--prune) ;;
*)
    echo "::error title=tlacert::the input 'frozen' must be true or false"
    exit 2
    ;;
esac
add_lines "$ARGUMENTS"
words+=(--)
add_lines "$PATHS"

# The log holds what a specification prints, which the runner must not take for its own commands.
annotations=$(mktemp)
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
status=0
echo "::stop-commands::$token"
{ tlacert "${words[@]}" >"$annotations"; } 2>&1 || status=$?
printf '\n::%s::\n' "$token"
cat "$annotations"
rm "$annotations"

echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
