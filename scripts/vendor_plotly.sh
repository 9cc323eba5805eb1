#!/usr/bin/env bash
# Rebuilds pe_core/ui/static/vendor/plotly.js from scripts/plotly_bundle.js. Needs npm and perl.
set -euo pipefail
PLOTLY=4.4.0 ESBUILD=0.28.2
scripts="$(cd "$(dirname "$0")" && pwd)"
vendor="$scripts/../pe_core/ui/static/vendor"
cd "$(mktemp -d)"
npm install --silent --no-save "plotly.js@$PLOTLY" "esbuild@$ESBUILD"
cp "$scripts/plotly_bundle.js" .

npx esbuild plotly_bundle.js --bundle --minify --log-level=error --outfile=bundle.js --metafile=parts.json \
  --define:global=window --define:define.amd=false \
  --banner:js="/* plotly.js $PLOTLY, in part. MIT licence: see LICENSE-plotly. Built by scripts/vendor_plotly.sh */"

# The source describes each attribute for the manual. Those strings are a tenth of the bytes.
mkdir -p "$vendor"
perl -0pe 'my $text = qr/"(?:[^"\\]|\\.)*"|\x27(?:[^\x27\\]|\\.)*\x27/;
  s/(?<=[{,])description:(?:\[(?:(?:$text),?)*\]\.join\(" "\)|(?:$text))(?=[,}])/description:""/g' \
  bundle.js > "$vendor/plotly.js"

# The licence of every package that went in.
for package in $(grep -oP '"node_modules/\K(@[^/]+/)?[^/]+' parts.json | sort -u); do
  printf '==== %s %s ====\n\n' "$package" "$(node -p "require('./node_modules/$package/package.json').version")"
  find "node_modules/$package" -maxdepth 1 -iname 'licen[cs]e*' -exec cat {} + | grep '' ||
    node -p "'Licence: ' + require('./node_modules/$package/package.json').license"
  echo
done > "$vendor/LICENSE-plotly"
