#!/usr/bin/env bash
# Puts the frozen build in this folder on the user's application menu, and offers it for pictures and drawings.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

mkdir -p "$HOME/.local/bin" "$data/applications" "$data/icons/hicolor/scalable/apps"
ln -sf "$here/sketchdesk" "$HOME/.local/bin/sketchdesk"
cp "$here/sketchdesk.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/sketchdesk.desktop"
    printf 'Exec="%s" %%F\n' "$HOME/.local/bin/sketchdesk"
} > "$data/applications/sketchdesk.desktop"
if command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
