#!/bin/bash
# One run over several nodes, with a rank for each GPU. It requeues itself at its time limit.
#
#   sbatch --nodes=8 --ntasks-per-node=4 --gres=gpu:4 --cpus-per-task=4 \
#     scripts/slurm/multi_node.sh SCENARIO [options of mcsim run]
#
# Without GPUs, ask for one task a node, with all its cores.
#
#SBATCH --job-name=mcsim
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# B: sends the warning to this script alone, which passes it to mpirun, and that to every rank.
#SBATCH --signal=B:USR1@120

# Unbound, because mpirun would otherwise pin each rank's threads to one core.
mpirun --bind-to none -n "$SLURM_NTASKS" "${MCSIM:-mcsim}" run "$@" --resume &
launcher=$!
trap 'kill -USR1 "$launcher"' USR1 TERM
# A signal ends `wait` early.
while wait "$launcher"; status=$?; kill -0 "$launcher" 2>/dev/null; do :; done
if ((status == 75)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
