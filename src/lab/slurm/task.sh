#!/bin/sh
# One task of a job array: task.sh SPOOL ORDER CACHE GPUS PROGRAM...
# A node that cannot see our files can tell us so only by its exit status, which losses.ts reads.
spool=$1 order=$2 cache=$3 gpus=$4
shift 4
[ -d "$spool" ] || exit 81
[ -d "$cache/layers" ] || exit 82
[ -x "$1" ] || exit 83

task=$SLURM_JOB_ID
[ -z "${SLURM_ARRAY_JOB_ID:-}" ] || task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
true >>"$spool/logs/$task" || exit 81
exec >>"$spool/logs/$task" 2>&1

# Unset, it would mean every GPU of the node. Slurm numbers them by bus.
[ "$gpus" -gt 0 ] || CUDA_VISIBLE_DEVICES=
export CUDA_VISIBLE_DEVICES="${CUDA_VISIBLE_DEVICES:-}" CUDA_DEVICE_ORDER=PCI_BUS_ID
# The spool stands in for the home, so that the node reads no config.toml and touches no study.
export RESEARCH_HOME="$spool" RESEARCH_CACHE="$cache"
exec "$@" "$order" "$task"
