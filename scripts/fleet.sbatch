#!/bin/sh
# Runs clgauge once on every node of a Slurm allocation, and then compares the nodes:
#
#   sbatch --nodes 64 --gpus-per-node 4 fleet.sbatch OUT [OPTION of clgauge run...]
#
# Each node writes OUT/<its name>, so OUT must be on a shared file system. clgauge is taken from
# PATH, or from CLGAUGE. The job fails if any node needs a look.
#
#SBATCH --job-name=clgauge
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --mem=0
#SBATCH --time=00:30:00
set -u
out=${1:?usage: sbatch [SBATCH OPTION...] fleet.sbatch OUT [OPTION...]}
shift
clgauge=${CLGAUGE:-clgauge}

if [ -n "$(ls -A -- "$out" 2>/dev/null)" ]; then
    echo "$out holds other files; give a new or empty folder" >&2
    exit 2
fi
# A node that writes nothing then shows as one that cannot be read.
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    mkdir -p -- "$out/$node" || exit 2
done

# One node's failure must not stop the others, and each task needs all of its node's processors.
# shellcheck disable=SC2016 # the variables are each node's own
srun --kill-on-bad-exit=0 --wait=0 --cpu-bind=none --label sh -c \
    'out=$1; shift; exec "$0" run --out "$out/$SLURMD_NODENAME" "$@" >/dev/null' \
    "$clgauge" "$out" "$@"

exec "$clgauge" compare --fleet --fail-on-regression -- "$out"/*
