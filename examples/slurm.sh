#!/usr/bin/env bash
# Submits a pigsim run to Slurm: a job array of shards, then a job that merges
# them into DIRECTORY/result.txt and DIRECTORY/merged.json.
#
#   slurm.sh TURNS SHARDS DIRECTORY [OPTIONS FOR SBATCH...]
#   slurm.sh 1e16 100 run16 --cpus-per-task=8 --time=1:00:00
#
# DIRECTORY and the program must be visible from every node. Variables:
#   SEED, HOLD  as for `pigsim batch` (default 1000 and 20)
#   ARRAY       the shards to submit, such as 2,5-7 (default all)
#   PIGSIM      the program (default: pigsim on the PATH)
#
# Submitting again is always safe: a shard goes on from its run file, and a
# finished one only prints its result.
set -euo pipefail

# Slurm runs this same file for both kinds of job. It sends SIGTERM before it
# requeues, pre-empts or times out a task, and pigsim then saves.
case "${1-}" in
    --shard-job)
        index=$SLURM_ARRAY_TASK_ID
        # The shard count is passed in. SLURM_ARRAY_TASK_COUNT would be wrong
        # when only some indices are submitted again.
        exec "$2" batch "$3" --shard "$index/$4" --seed "$5" --hold "$6" \
            --save "shard-$index.json"
        ;;
    --merge-job)
        result=$("$2" merge shard-*.json --save merged.json)
        printf '%s\n' "$result" >result.txt
        exit
        ;;
esac

if (($# < 3)); then
    echo "usage: $0 TURNS SHARDS DIRECTORY [OPTIONS FOR SBATCH...]" >&2
    exit 2
fi
turns=$1 shards=$2 directory=$3 seed=${SEED:-1000} hold=${HOLD:-20}
shift 3
if ! pigsim=$(command -v "${PIGSIM:-pigsim}"); then
    echo "cannot find ${PIGSIM:-pigsim}; install it or set PIGSIM" >&2
    exit 2
fi
pigsim=$(realpath "$pigsim")
mkdir -p "$directory"
directory=$(realpath "$directory")

# A moment of the first shard here finds a typo, or a directory that holds
# another run, before any allocation is spent on it.
trial=$(mktemp -d)
trap 'rm -r "$trial"' EXIT
for earlier in "$directory"/shard-*.json; do break; done
index=1
if [[ -f $earlier ]]; then
    cp "$earlier" "$trial/shard.json"
    index=${earlier##*shard-} index=${index%.json}
fi
"$pigsim" batch "$turns" --shard "$index/$shards" --seed "$seed" --hold "$hold" \
    --save "$trial/shard.json" --for 1ms --threads 1 --quiet >/dev/null || {
    echo "Nothing was submitted: the run is invalid, or $directory holds another." >&2
    exit 2
}

# The jobs of one directory share a name, so that `singleton` holds a merge
# back until the shards of earlier submissions have ended too.
name=pigsim-$(cksum <<<"$directory" | cut -d ' ' -f 1)
submit() {
    sbatch --parsable --job-name="$name" --chdir="$directory" \
        --requeue --open-mode=append "$@" | cut -d ';' -f 1
}
array=$(submit "$@" --array="${ARRAY:-1-$shards}" --output=shard-%a.log \
    "$0" --shard-job "$pigsim" "$turns" "$shards" "$seed" "$hold")
# It runs after failures too, and then lists the shards to submit again.
merge=$(submit "$@" --cpus-per-task=1 --dependency="afterany:$array,singleton" \
    --output=merge.log "$0" --merge-job "$pigsim")
echo "Submitted job array $array and merge job $merge."
