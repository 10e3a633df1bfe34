#!/bin/sh
# usage: same_field.sh MPIEXEC HEAT. The heat example must write the same bytes on 1, 2 and 4 ranks.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
for ranks in 1 2 4; do
  "$1" -n $ranks "$2" "$folder/$ranks"
  test -s "$folder/$ranks"
  cmp "$folder/1" "$folder/$ranks"
done
