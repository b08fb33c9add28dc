#!/bin/sh
# Prints as text the launch program that occupancy-guard-parse wrote to the file $1.
set -e
printf '{"version": 1, "record": {"units": [{"program": "%s"}]}}' "$(cat "$1")" > "$1.record"
occupancy-guard dump "$1.record"
