#!/usr/bin/env bash
# Rebuilds the copies of morphdom and KaTeX in pe_core/ui/static/vendor/. Needs npm.
set -euo pipefail
MORPHDOM=2.7.8 KATEX=0.19.16 ESBUILD=0.28.2
vendor="$(cd "$(dirname "$0")/.." && pwd)/pe_core/ui/static/vendor"
cd "$(mktemp -d)"
npm install --silent --no-save "morphdom@$MORPHDOM" "katex@$KATEX" "esbuild@$ESBUILD"

npx esbuild node_modules/morphdom/dist/morphdom-esm.js --minify --format=esm --log-level=error \
  --banner:js="/* morphdom $MORPHDOM, MIT licence: see LICENSE-morphdom */" --outfile="$vendor/morphdom.js"
cp node_modules/morphdom/LICENSE "$vendor/LICENSE-morphdom"

rm -rf "$vendor/katex"
mkdir -p "$vendor/katex/fonts"
cp node_modules/katex/{LICENSE,dist/katex.min.js,dist/katex.min.css} "$vendor/katex/"
cp node_modules/katex/dist/fonts/*.woff2 "$vendor/katex/fonts/"
