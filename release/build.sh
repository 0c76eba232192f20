#!/usr/bin/env bash
# Builds the release archives and the npm packages into OUT. It publishes nothing.
# Usage: release/build.sh OUT VERSION OS/ARCH...
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd) version=${2#v}
shift 2
cd "$(dirname "$0")/.."
if [[ ! $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  echo "the version must be like 1.2.3 or 1.2.3-rc.1, not $version" >&2
  exit 2
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CGO_ENABLED=0

# notices prints the licences of Go and of the modules that are linked in.
notices() {
  { echo "Go $(go env GOROOT)"; go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/dyetrace | sort -u; } |
    while read -r module dir; do
      printf '\n==== %s\n\n' "$module"
      find -H "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
    done
}

# pack DIR FIELD=VALUE... makes an npm package of a folder.
pack() (
  cd "$1"
  shift
  [[ -f package.json ]] || echo '{}' >package.json
  npm pkg set "$@" "version=$version"
  npm pack --silent --pack-destination "$out"
)

files=() dependencies=()
for target in "$@"; do
  export GOOS=${target%/*} GOARCH=${target#*/}
  name=dyetrace_${version}_${GOOS}_$GOARCH cpu=${GOARCH/amd64/x64}
  go build -trimpath -ldflags "-s -w -X main.released=$version" -o "$stage/$name/dyetrace" ./cmd/dyetrace
  notices >"$stage/$name/NOTICES"
  tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
  package=@dyetrace/$GOOS-$cpu
  files+=("$name.tar.gz")
  files+=("$(pack "$stage/$name" "name=$package" "description=The dyetrace program for $GOOS on $cpu." "os[0]=$GOOS" "cpu[0]=$cpu")")
  dependencies+=("optionalDependencies.$package=$version")
done
cp -R release/npm "$stage/npm"
cp README.md "$stage/npm"
files+=("$(pack "$stage/npm" "${dependencies[@]}")")

cd "$out"
sha256sum "${files[@]}" | tee SHA256SUMS
