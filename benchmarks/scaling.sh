#!/usr/bin/env bash
# Prints the table behind docs/images/scaling.svg: the meadow at several sizes, on the CPU and on CUDA.
set -euo pipefail

printf 'contender\tcopies\tupdate_ms\tframe_ms\tMB\n'
for device in cpu cuda; do
    baselines=$([[ $device == cpu ]] && echo instances || echo none)
    for scale in 0.03 0.1 0.3 1 3 10; do
        tetray-bench meadow --device $device --baselines "$baselines" --scale $scale --frames 5 |
            awk -v device=$device 'NR == 1 { copies = $8 } NR > 2 { print $1 "_" device, copies, $2, $4, $5 }' OFS='\t'
    done
done
