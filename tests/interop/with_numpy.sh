#!/bin/sh
# Runs a script with the user's Python if that has NumPy, or else the system's. 77 tells CTest to report a skip.
for python in python3 /usr/bin/python3; do
  if $python -c 'import numpy' 2>/dev/null; then exec $python "$@"; fi
done
echo "NumPy is not installed"
exit 77
