#!/bin/sh
# Runs a sweep as a Slurm job array, and gathers it when every shard has ended.
#   slurm_array.sh SHARDS SCENE -o DIR [other options of moonlit sweep]
# DIR must be on a disk that all nodes see. Set MOONLIT if the program is not on PATH, and SBATCH_PARTITION and the like
# as your cluster needs.
set -eu

shards=$1
shift
export MOONLIT="${MOONLIT:-moonlit}"

array=$(sbatch --parsable --job-name=moonlit-shard --array="1-$shards" /dev/stdin "$shards" "$@" <<'SHARD'
#!/bin/sh
shards=$1
shift
export LP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}" # or llvmpipe starts a thread for every core of the node
exec "$MOONLIT" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
SHARD
)

# The shards have rendered everything anew, and the gathering must not do so again.
for word; do
  shift
  [ "$word" = --overwrite ] || set -- "$@" "$word"
done

# afterany, since this run also renders whatever a failed or timed-out shard left undone.
sbatch --job-name=moonlit-gather --dependency="afterany:${array%%;*}" /dev/stdin "$@" <<'GATHER'
#!/bin/sh
exec "$MOONLIT" sweep "$@"
GATHER
