# shellcheck shell=bash
# Drivers that lie, fail or crawl, made by the layer in tests/layer.

FP32=-DTYPE=float
COMPUTE_LOOP='for (uint round = 0; round < rounds; round++) {'
MIB=1048576

test_broken_clocks_give_way_to_the_host() {
    for fault in clock_constant clock_rate=0 clock_reversed clock_unwritten clock_rate=0.001 \
        clock_rate=1000 clock_rate=0.8 clock_rate=1.2 no_profiling; do
        with_faults "$fault" measure 0 --quick compute.fp32 launch.roundtrip launch.dispatch launch.execute
        rows compute.fp32 'measured and .timer == "host" and (.note | test("timed by the host"))'
        rows launch.roundtrip measured
        rows 'launch.(dispatch|execute)' 'lost("unsupported"; "event|profiling")'
    done
}

test_a_short_launch_on_the_hosts_clock_is_noisy() {
    with_faults clock_constant measure 0 workload.add_one.kernel
    holds rows.json 'min_by(.x) | .status == "noisy" and (.note | test("an empty launch takes"))'
    holds rows.json 'max_by(.x) | .timer == "host" and (.note | test("an empty launch") | not)'
}

test_a_clock_that_breaks_later_is_caught() {
    for fault in clock_constant clock_rate=0.5 clock_rate=2; do
        FAULT_KERNEL=$FP32 with_faults "late=0 $fault" measure 0 --quick compute.fp32
        rows compute.fp32 'measured and .timer == "host"'
    done
}

test_work_that_is_left_out_is_wrong() {
    for fault in skip skip_group 'late=0 skip' 'late=0 skip_group' 'late=2 skip'; do
        FAULT_KERNEL=$FP32 with_faults "$fault" measure 1 --quick compute.fp32 compute.int32
        rows compute.fp32 'lost("wrong"; ".")'
        rows compute.int32 measured
    done
}

test_dealt_work_is_done_without_one_thread() {
    [ "$(nproc)" -ge 2 ] || skip "there is one processor"
    FAULT_KERNEL=-DRULE_ with_faults skip_thread measure 0 --quick compute.fp32 compute.int32
    rows '.*' measured
}

test_memory_that_is_left_out_is_wrong() {
    FAULT_KERNEL=-DOPERATION_ with_faults skip_group measure 1 --check bandwidth
    rows 'bandwidth.*' 'lost("wrong"; ".")'
    for faults in 'late=1 skip' 'late=0 skip_most'; do
        FAULT_KERNEL=-DOPERATION_ with_faults "$faults" measure 1 --quick bandwidth.read
        rows bandwidth.read 'lost("wrong"; ".")'
    done
}

test_a_driver_that_runs_no_kernel_gets_no_figure() {
    with_faults skip measure 1 --quick compute.fp32 bandwidth.copy launch.roundtrip
    rows '.*' 'lost("wrong"; ".")'
}

# One row of each experiment. Their kernels fail only once the harness's own have run.
test_every_experiment_notices_a_lost_group() {
    local selectors
    while read -r kernels selectors; do
        read -ra selectors <<<"$selectors"
        FAULT_KERNEL=$kernels with_faults skip_group measure 1 --check "${selectors[@]}"
        rows '.*' 'lost("wrong"; ".") or (.metric | test("ridge"))'
    done <<'END'
-DPART_ memory.latency memory.bandwidth memory.random memory.local.strided sync.barrier sync.group.reduce sync.divergence
-DEXCHANGES atomics.add64.global.latency atomics.cas32.local
-DEXPRESSION math.exp.fp32 math.exp.fp32.error math.add.fp32.latency math.denormal.fp32
-DJOB_ workload.add_one workload.stencil.kernel workload.reduce.total workload.vector_add.total workload.nbody*
-DSTEPS=1 roofline.fp32
END
    with_faults skip measure 1 --check 'runtime.buffer.touch' 'runtime.build.cold' runtime.chain runtime.exchange.svm
    rows '.*' 'lost("wrong"; ".")'
}

test_a_short_copy_is_wrong() {
    with_faults short_copy measure 1 --check 'transfer.[hd]2?' 'transfer.fill' 'transfer.duplex'
    rows '.*' 'lost("wrong"; "words")'
    with_faults short_copy measure 1 --quick transfer.h2d.pageable transfer.d2h.pinned
    rows '.*' 'lost("wrong"; "words")'
}

test_a_sabotaged_kernel_is_wrong() {
    FAULT_FROM='round < rounds' FAULT_TO='round + 1 < rounds' FAULT_KERNEL=-DRULE_ \
        with_faults rewrite measure 1 --quick compute.fp32 compute.int32
    rows '.*' 'lost("wrong"; "differ")'
    FAULT_FROM='RESULT A + B' FAULT_TO='RESULT A + A' with_faults rewrite measure 1 --check bandwidth.add
    rows bandwidth.add 'lost("wrong"; "words")'
}

# The loop's result without the loop, in the variants for which the condition holds.
folded() {
    FAULT_FROM=$'SET_UP;\n    '$COMPUTE_LOOP \
        FAULT_TO=$'SET_UP;\n#if '$1$'\nEACH_CHAIN x[chain] += rounds; const uint rounds = 0;\n#endif\n'$COMPUTE_LOOP \
        with_faults rewrite measure "$2" compute.fp32
}

test_a_folded_loop_is_dropped() {
    folded '!defined KIND_fma' 0
    rows compute.fp32 'measured and (.variant | test("fma")) and (.note | test("dropped: twice the work"))'
    folded 1 1
    rows compute.fp32 'lost("wrong"; "twice the work")'
}

test_a_folded_loop_shows_in_a_ratio_too() {
    local loop=$'for (uint round = 0; round < rounds; round++) {\n        x = fabs(x);'
    FAULT_FROM=$loop FAULT_TO="x += denormal ? LEAST(rounds * STEPS) : rounds * STEPS; rounds = 0; $loop" \
        with_faults rewrite measure 1 --quick 'math.denormal.*'
    rows '.*' 'lost("wrong"; "twice the work")'
}

test_a_slow_start_of_each_launch_is_no_folded_loop() {
    with_faults slow_wake=0.0002 measure 0 memory.constant.latency memory.local.latency
    rows '.*' measured
}

test_other_rounding_and_order_pass() {
    FAULT_FROM=typedef FAULT_TO=$'#pragma OPENCL FP_CONTRACT OFF\ntypedef' \
        with_faults rewrite measure 0 --quick bandwidth.triad bandwidth.dot
    rows '.*' measured
    FAULT_FROM='for (uint step = 0; step < STEPS; step++)' FAULT_TO='for (uint step = STEPS; step-- > 0;)' \
        with_faults rewrite measure 0 --quick bandwidth.dot
    rows '.*' measured
}

test_a_crash_or_a_hang_costs_one_row() {
    measure 0 --check compute.fp32 compute.int32 # so that the short timeout covers no compiling
    for place in build launch release; do
        FAULT_KERNEL=$FP32 with_faults crash=$place measure 1 --check compute.fp32 compute.int32
        rows compute.fp32 'lost("crashed"; "Segmentation")'
        rows compute.int32 '.status == "ok"'
        FAULT_KERNEL=$FP32 with_faults hang=$place measure 1 --check --timeout 3 compute.fp32 compute.int32
        rows compute.fp32 'lost("timeout"; "time limit")'
        rows compute.int32 '.status == "ok"'
    done
}

test_a_dead_device_is_given_up_and_others_go_on() {
    needs_oclgrind
    register "$(cat "$POCL_ICD")" "$OCLGRIND"
    FAULT_DRIVER=pocl with_faults crash=open measure 1 --check launch
    holds rows.json 'map(select(.device | test("pocl")) | .status)
        == ["crashed", "crashed", "crashed", "skipped", "skipped", "skipped", "skipped"]'
    holds rows.json 'map(select(.device | test("oclgrind"))) | length == 7 and .[0].status == "ok"'
    has stdout 'given up'
    for fault in crash=list hang=list; do
        FAULT_DRIVER=pocl with_faults $fault measure 1 --check --timeout 3 launch.roundtrip
        has stderr 'listing devices'
        rows launch.roundtrip '.status == "ok" and (.device | test("oclgrind"))'
    done
}

test_a_failed_command_names_its_error() {
    FAULT_KERNEL=$FP32 with_faults bad_event measure 1 --quick compute.fp32 compute.int32
    rows compute.fp32 'lost("failed"; "CL_OUT_OF_RESOURCES")'
    rows compute.int32 measured
    FAULT_KERNEL=$FP32 with_faults 'late=1 lose_context' measure 1 --quick compute.fp32 compute.int32
    rows compute.fp32 'lost("failed"; "CL_DEVICE_NOT_AVAILABLE")'
    rows compute.int32 measured
}

test_a_build_that_fails_costs_a_variant_or_a_row() {
    FAULT_FROM=dot_4x8packed_ss_int FAULT_TO=no_such_builtin \
        with_faults 'lists_dot8 rewrite' measure 0 --quick compute.dot8
    rows compute.dot8 'measured and (.note | test("variants dropped: clBuildProgram"))'
    FAULT_KERNEL=$FP32 with_faults empty_log measure 1 --check compute.fp32 compute.int32
    rows compute.fp32 'lost("failed"; "log is empty")'
    rows compute.int32 '.status == "ok"'
    FAULT_FROM='vector x[CHAINS];' FAULT_TO='vector x[CHAINS] = no_such_name;' \
        with_faults rewrite measure 1 --check compute.fp32
    has run/logs/*.compute.fp32.log no_such_name
}

test_allocation_limits_do_not_shrink_the_arrays() {
    measure 0 --quick bandwidth.copy
    size=$(jq -r '.[0].variant | sub(".*arrays"; "arrays")' rows.json)
    for fault in cap=$((32 * MIB)) cap=$((4096 * MIB)) cap=$((8192 * MIB)) cap=1e15 real_cap=$((40 * MIB)); do
        with_faults "$fault" measure 0 --quick bandwidth.copy
        rows bandwidth.copy "measured and (.variant | endswith(\"$size\"))"
    done
    with_faults cap=$((32 * MIB)) measure 0 --quick bandwidth.read transfer.h2d.pageable transfer.d2d
    rows '.*' measured
}

test_transfers_have_one_size_whatever_their_speed() {
    with_faults least_read=$((256 * MIB)) measure 0 --quick transfer.d2h.pageable
    rows transfer.d2h.pageable 'measured and (.note | test("dropped") | not)'
}

test_a_cache_is_not_passed_off_as_main_memory() {
    for fault in memory=$((64 * MIB)) real_memory=$((40 * MIB)); do
        with_faults "$fault" measure 0 --quick bandwidth.copy compute.fp32
        rows bandwidth.copy 'lost("skipped"; "past the caches")'
        rows compute.fp32 measured
    done
}

# As a GPU (type 4), the device is offered large work-groups.
test_small_work_groups_are_measured_as_usual() {
    for fault in group=12 kernel_group=12 row=12; do
        with_faults "type=4 memory=$((512 * MIB)) $fault" measure 0 --quick bandwidth.local launch.roundtrip
        rows bandwidth.local 'measured and (.variant | test("group=8"))'
        rows launch.roundtrip measured
    done
}

test_a_slow_start_is_waited_out() {
    measure 0 --quick compute.fp32
    usual=$(jq '.[0].value' rows.json)
    with_faults slow_start=0.7 measure 0 --quick compute.fp32
    rows compute.fp32 ".status == \"noisy\" or .value > $usual / 3"
}

test_a_slow_spell_is_waited_out_unless_it_lasts() {
    measure 0 --quick compute.fp32
    usual=$(jq '.[0].value' rows.json)
    # A spell of the machine's own may use up one worker's patience.
    FAULT_KERNEL=$FP32 with_faults 'late=0 slow_spell=20' measure 0 --quick compute.fp32 --repeat 3
    holds rows.json "any(.value > $usual / 3)"
    FAULT_KERNEL=$FP32 with_faults 'late=0 slow_spell=1e9' measure 0 --quick compute.fp32
    rows compute.fp32 '.status == "noisy" and (.note | test("throttled or shared"))'
}

test_a_slow_spell_that_ends_just_after_the_samples_is_noticed() {
    measure 0 --quick compute.int16
    usual=$(jq '.[0].value' rows.json)
    # The first begins with the samples, the second in the search among this row's one variant.
    for faults in 'late=0 slow_spell=5' slow_spell=1; do
        FAULT_KERNEL=-DBITS=16 with_faults "$faults" measure 0 --quick compute.int16 --repeat 3
        holds rows.json "any(.value > $usual / 3)"
    done
}

test_a_slow_spell_that_covers_the_warm_up_is_noticed() {
    [ "$(lscpu --parse=core | grep -v '#' | sort -u | wc -l)" -ge 2 ] || skip "there is one core"
    # Only launches of one work-group are spared, which leaves the others slower than one thread.
    with_faults "one_core=$((4 * $(nproc)))" measure 0 --quick compute.fp32
    rows compute.fp32 '.status == "noisy" and (.note | test("throttled or shared"))'
}

test_slow_first_launches_do_not_cost_a_variant_its_place() {
    # The machine may delay one worker's later launches too.
    with_faults cold_reads measure 0 --quick transfer.latency --repeat 3
    holds rows.json 'any(.variant | startswith("blocking"))'
}

test_throttling_and_sharing_are_noisy() {
    for faults in 'late=0 slow=4' 'late=3 slow=4' 'late=0 shared'; do
        FAULT_KERNEL=$FP32 with_faults "$faults" measure 0 --quick compute.fp32
        rows compute.fp32 '.status == "noisy" and (.note | test("longer|throttled|wide"))'
    done
}

test_threads_that_wait_in_every_launch_are_noisy() {
    FAULT_KERNEL=$FP32 with_faults slow=3 measure 0 --quick compute.fp32
    rows compute.fp32 '.status == "noisy" and (.note | test("threads ran for only"))'
}

test_a_very_slow_device_stays_within_its_time() {
    with_faults slow=1000 measure 0 --quick compute.fp32 bandwidth.triad
    rows compute.fp32 measured
    rows bandwidth.triad 'lost("skipped"; "too slow")'
}

test_odd_names_stay_text() {
    # shellcheck disable=SC2016 # nothing here is to be expanded
    name=$' \t=1+1 "a,b" ../../x %s%n `touch pwned` \'$(touch pwned)\' <script>&\xff\e[31m\n@y_z  '
    FAULT_NAME=$name with_faults 'name megahertz=0' measure 0 --quick compute.fp32
    rows compute.fp32 'measured and (.device | test("^[a-z0-9-]+$"))
        and (.device_name | startswith("=1+1 \"a,b\" ../../x %s%n") and endswith("<script>&??[31m @y_z"))'
    has run/results.csv "\"'=1+1 \"\"a,b\"\""
    has run/devices.csv "\"'=1+1"
    FAULT_NAME=$name with_faults name exits 0 "$CLGAUGE" devices --verbose
    lacks stdout $'\e'
    lacks stdout 'left over'
    iconv -f UTF-8 -t UTF-8 stdout run/*.csv >/dev/null
    FAULT_NAME=$name with_faults name exits 0 "$CLGAUGE" devices --json
    holds stdout '.platforms[0].devices[0].name | endswith("@y_z")'
    exits 0 "$CLGAUGE" plot run
    exits 0 "$CLGAUGE" report run
    lacks run/report.html '<script'
    has run/report.html '&#60;script&#62;'
    [ -z "$(find "$SCRATCH" -name pwned)" ]

    FAULT_NAME='' with_faults name measure 0 --check launch.roundtrip
    rows launch.roundtrip '.status == "ok" and .device_name == "" and (.device | length > 0)'
}

test_what_is_passed_over_is_named() {
    needs_oclgrind
    register "$(cat "$POCL_ICD")" "$OCLGRIND" /nowhere/libmissing.so
    FAULT_DRIVER=oclgrind with_faults no_device measure 0 --check launch.roundtrip
    holds rows.json 'length == 1 and .[0].status == "ok"'
    has stderr "no device on the platform 'Oclgrind'"
    has stderr 'libmissing.so: cannot open shared object file'
    with_faults twice measure 0 --check launch.roundtrip
    holds rows.json 'length == 2'
    has stderr 'a second listing of'
    FAULT_DRIVER=oclgrind with_faults available=0 measure 0 --check launch.roundtrip
    holds rows.json 'map(.status) | sort == ["ok", "skipped"]'
}

test_chatter_and_locales_leave_the_output_whole() {
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" || skip "there is no German locale to build"
    export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 # the C library leaks LOCPATH
    LOCPATH=$PWD LC_ALL=de_DE.UTF-8 with_faults 'chatter locale' measure 0 --quick compute.fp32 launch.roundtrip
    rows '.*' measured
    lacks stdout chatter
    lacks run/results.csv chatter
    grep -qE ',launch.roundtrip,,,[0-9]+(\.[0-9]+)?,us,' run/results.csv
}
