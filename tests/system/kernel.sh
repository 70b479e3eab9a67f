# shellcheck shell=bash
# clgauge kernel and clgauge best.

# Raw values: bytes FILE NUMBER...
bytes() {
    local file=$1
    shift
    # shellcheck disable=SC2059 # the format is the data
    printf "$(printf '\\%03o' "$@")" >"$file"
}

raise() {
    echo 'kernel void raise(global uchar *x, uchar by) { x[get_global_id(0)] += by; }' >raise.cl
    bytes before 1 2 3 4
    bytes after 4 5 6 7
}

test_a_kernel_gets_a_time_rates_and_a_roofline() {
    echo 'kernel void saxpy(float a, global const float *x, global float *y)
          { y[get_global_id(0)] += a * x[get_global_id(0)]; }' >saxpy.cl
    record kernel 0 saxpy.cl --size 1M a=2.5 --local 64,256 --bytes 12x1M --ops 2x1M
    rows 'kernel.saxpy.*' measured
    rows kernel.saxpy '.note | test("verified against other variants")'
    # shellcheck disable=SC2016 # jq expands these
    holds rows.json '(map({(.metric): .value}) | add) as $of
        | $of["kernel.saxpy.bandwidth"] * $of["kernel.saxpy"] / 12582.912 | . > 0.999 and . < 1.001'
    has stdout 'operations a byte'
    exits 0 "$CLGAUGE" compare run run
    has stdout same
}

# It would pass only once if the buffer were not restored.
test_an_expected_result_is_checked_in_place() {
    raise
    record kernel 0 raise.cl --size 4 x=@before by=3 --expect x=after
    rows kernel.raise 'measured and .samples > 1 and (.note | test("against the expected"))'
    record kernel 1 raise.cl --size 4 x=@before by=2 --expect x=after
    rows kernel.raise 'lost("wrong"; "number 0 is 3, not 4")'
}

test_definitions_that_disagree_are_wrong() {
    echo 'kernel void k(global int *x) { x[get_global_id(0)] = N / 2; }' >k.cl
    record kernel 1 k.cl --size 8 --local 2 --define N=4,5,6
    rows 'kernel.k.n-[45].*' measured
    rows 'kernel.k.n-6.*' 'lost("wrong"; "N=4")'
    record kernel 0 k.cl --size 8 --local 2 --define N=4,6 --unchecked
    rows kernel.k 'measured and (.note | test("not verified"))'
}

test_local_memory_and_two_dimensions() {
    printf '\xef\xbb\xbf%s\r\n' 'kernel void flip(global const int *in, global int *out, local int *tile) {
        size_t at = get_global_id(1) * 8 + get_global_id(0), own = get_local_id(1) * 2 + get_local_id(0);
        tile[own] = in[at]; barrier(CLK_LOCAL_MEM_FENCE); out[at] = tile[3 - own]; }' >flip.cl
    record kernel 0 flip.cl --size 8x4 --local 2x2
    rows kernel.flip 'measured and .variant == "local=2x2"'
}

test_a_group_that_is_too_large_gets_its_reason() {
    echo 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }' >twice.cl
    with_faults kernel_group=16 record kernel 0 twice.cl --size 64 --local 16,32
    rows kernel.twice 'measured and .variant == "local=16"'
    has stdout 'allows this kernel 16 work-items'
}

test_mistakes_get_help() {
    raise
    record kernel 1 raise.cl --size 4
    has stdout 'by needs a value'
    has stdout 'raise(global uchar* x, uchar by)'
    record kernel 1 raise.cl --size 4 by=300
    has stdout "'300' is no value for by"
    record kernel 1 raise.cl --size 1M by=1 x=zero:4
    rows kernel.raise 'lost("crashed"; ".")'
    has stdout 'out of bounds'
    echo 'kernel void k(global int *x) { x[0] = missing; }' >broken.cl
    record kernel 1 broken.cl --size 1
    has stderr "broken.cl:1:39: use of undeclared identifier 'missing'"
    printf '1.0\n2.0\n3.0\n4.0\n' >numbers
    exits 2 "$CLGAUGE" kernel raise.cl --size 16 by=1 x=@numbers
    has stderr 'is text, not raw values'
    exits 2 "$CLGAUGE" kernel raise.cl --size 4x
    exits 2 "$CLGAUGE" kernel absent.cl --size 4
}

test_a_binary_is_timed() {
    raise
    cc "$ROOT/tests/tools/binary.c" -lOpenCL -o binary
    ./binary "$(cat raise.cl)" >raise.bin
    exits 2 "$CLGAUGE" kernel raise.bin --size 4
    has stderr 'give --binary'
    record kernel 0 raise.bin --binary --size 4 0=uchar:@before 1=uchar:3 --expect 0=after
    rows kernel.raise 'measured and (.note | test("against the expected"))'
}

test_best_names_the_fastest_device() {
    needs_oclgrind
    CLGAUGE=$BUILD/bin/clgauge
    register "$OCLGRIND" "$(cat "$POCL_ICD")"
    exits 0 "$CLGAUGE" best --json
    holds stdout '(.device | test("^pocl")) and .ranking[0].value > .ranking[1].value'
    exits 0 "$CLGAUGE" best --by math.add.fp32.latency
    measure 0 --check launch.roundtrip --device "$(cat stdout)"
    rows '.*' '.device | test("^pocl")'
    exits 2 "$CLGAUGE" best --by compute
    [ ! -e results ]
}
