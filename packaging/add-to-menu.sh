#!/bin/sh
# Adds this folder's Nimble Builder to your applications menu. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/nimblebuilder.desktop"
  printf 'Exec="%s/nimblebuilder" %%F\nIcon=%s/nimblebuilder.png\n' "$here" "$here"
} >"$menu/nimblebuilder.desktop"
echo "Nimble Builder is in your applications menu."
