# shellcheck shell=sh
# Sourced by the examples: enter a scratch repository with the example shop, which is removed on exit.
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$here/shop" "$scratch/shop"
cd "$scratch/shop" || exit

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 PYTHONDONTWRITEBYTECODE=1
git init -q -b main
git config user.name demo
git config user.email demo@example.com
git add . && git commit -qm "Add the cart"
