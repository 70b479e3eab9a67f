# shellcheck shell=bash
# Interrupts, full disks, rivals and limits.

is_gone() {
    ! ps -o stat= -p "$1" | grep -qv Z
}

# stop_midway SIGNAL STATUS: signals the supervisor while the second row hangs.
stop_midway() {
    set -m # or the shell would have a background job ignore SIGINT
    "$CLGAUGE" run --quick compute.fp32 compute.int32 --out run >stdout 2>stderr &
    local supervisor=$! status=0 worker
    eventually grep -q hang struck
    worker=$(pgrep -P $supervisor)
    kill "-$1" $supervisor
    wait $supervisor || status=$?
    [ $status = "$2" ] || fail "exit status $status"
    eventually is_gone "$worker"
    "$CLGAUGE" export run --format json >run.json
    holds run.json '.results | length == 1 and .[0].metric == "compute.fp32" and .[0].value > 0'
}

test_an_interrupt_keeps_finished_rows() {
    FAULT_KERNEL=-DRULE_ring with_faults hang=launch stop_midway INT 130
    has stdout compute.fp32
    holds run.json '.run.state == "interrupted"'
}

test_a_kill_leaves_valid_files_and_no_worker() {
    FAULT_KERNEL=-DRULE_ring with_faults hang=launch stop_midway KILL 137
    holds run.json '.run.state == "incomplete"'
}

# The second row hangs, so only another worker can compile the kernels of `bandwidth`.
stop_while_compiling() {
    "$CLGAUGE" run --quick compute bandwidth --out run >stdout 2>stderr &
    local supervisor=$! workers worker
    eventually grep -q hang struck
    eventually compgen -G 'cache/*/*/stream/*/stream.so'
    workers=$(pgrep -P $supervisor)
    kill $supervisor
    wait $supervisor || [ $? = 130 ]
    for worker in $workers; do is_gone "$worker"; done
}

test_kernels_are_compiled_ahead_until_an_interrupt() {
    [ "$(nproc)" -gt 1 ] || exit "$NOT_PERMITTED"
    export POCL_CACHE_DIR=$PWD/cache
    FAULT_KERNEL=-DTYPE=float with_faults 'slow_first_build hang=launch' stop_while_compiling
    has stderr 'compiles kernels'
    "$CLGAUGE" export run --format json >run.json
    holds run.json '.run.state == "interrupted" and (.results | map(.metric)) == ["compute.fp64"]'
}

test_a_crash_while_compiling_ahead_costs_only_its_row() {
    [ "$(nproc)" -gt 1 ] || exit "$NOT_PERMITTED"
    FAULT_KERNEL=-DOPERATION_copy with_faults 'slow_first_build crash=build' measure 1 --quick compute bandwidth
    [ "$(grep -c 'compiles kernels' stderr)" = 1 ]
    rows bandwidth.copy 'lost("crashed"; "Segmentation")'
    rows 'compute.fp32|bandwidth.triad' measured
    POCL_KERNEL_CACHE=0 with_faults slow_first_build measure 0 --quick compute.fp64 transfer launch
    lacks stderr 'compiles kernels'
}

test_a_full_disk_is_an_error() {
    measure 0 --quick launch # so that the driver has nothing left to compile
    # Only the supervisor gets the limit on the size of files.
    "$CLGAUGE" run --quick launch --repeat 1000 --out short >stdout 2>stderr &
    local supervisor=$! status=0
    eventually grep -qs launch.roundtrip short/results.csv
    prlimit --pid $supervisor --fsize=$(($(wc -c <short/samples.csv) + 5001))
    wait $supervisor || status=$?
    [ $status = 1 ]
    has stderr 'cannot write short/samples.csv'
    [ "$(tail -c 2 short/samples.csv | od -An -tx1)" = ' 0d 0a' ]
    "$CLGAUGE" export short --format json >run.json
    holds run.json '.run.state == "incomplete"'
    "$CLGAUGE" list >/dev/full 2>stderr && fail "a lost listing went unnoticed"
    has stderr 'No space left'
}

test_runs_in_the_same_second_stay_apart() {
    local rivals=() rival
    for _ in 1 2 3 4; do
        "$CLGAUGE" run --check launch.roundtrip &
        rivals+=($!)
    done
    for rival in "${rivals[@]}"; do
        wait "$rival"
    done
    [ "$(grep -c launch.roundtrip results/2*/results.csv | grep -c ':1$')" = 4 ]
    has results/latest/results.csv launch.roundtrip
}

list_masks() {
    taskset -c "$1" "$CLGAUGE" run --quick compute.fp32 --out run &
    local supervisor=$!
    eventually grep -q hang struck
    cat /proc/"$(pgrep -P $supervisor)"/task/*/status | sed -n 's/^Cpus_allowed_list:\s*//p' >masks
    kill $supervisor
    wait $supervisor || [ $? = 130 ]
}

test_a_cpu_mask_holds() {
    processor=$(sed -n 's/^Cpus_allowed_list:.*\b\([0-9]\+\)$/\1/p' /proc/self/status)
    FAULT_KERNEL=-DTYPE=float with_faults hang=launch list_masks "$processor"
    [ "$(sort -u masks)" = "$processor" ]
}

# The limit is laid out in a mount namespace of the test's own, as either version of cgroups has it.
test_a_memory_limit_holds() {
    unshare -rm mount -t tmpfs none /sys/fs/cgroup || exit "$NOT_PERMITTED"
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare -rm sh -ec 'mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory
        echo $((200 << 20)) | tee memory.max >memory/memory.limit_in_bytes
        cd "$OLDPWD" && exec "$0" run --quick bandwidth.triad compute.fp32 --out run' "$CLGAUGE"
    "$CLGAUGE" export run --format json | jq .results >rows.json
    rows bandwidth.triad 'lost("skipped"; "not enough memory")'
    rows compute.fp32 measured
}
