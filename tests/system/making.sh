# shellcheck shell=bash
# The Makefile and the scripts behind it.

test_bench_measures_plots_and_reports() {
    export CLGAUGE
    exits 0 "$ROOT/scripts/bench" --quick launch.roundtrip
    has results/latest/plots/launch-us.svg roundtrip
    has results/latest/report.html launch.roundtrip
    has stderr report.html
    exits 0 "$ROOT/scripts/bench" --quick launch.roundtrip --out 'with space'
    has 'with space/report.html' launch.roundtrip
    exits 2 "$ROOT/scripts/bench" --no-such-option
}

# The machine's own apt-get and sudo are never reached.
pretend_to_install() {
    mkdir -p bin
    printf '#!/bin/sh\necho "$*" >>"%s/installed"\n' "$PWD" >bin/apt-get
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
}

test_setup_installs_only_what_is_missing() {
    pretend_to_install
    mkdir broken && echo '#error absent' >broken/csv.h
    CPPFLAGS=-Ibroken exits 0 "$ROOT/scripts/setup"
    has installed libcsv-dev
    lacks installed libjansson-dev
    rm installed
    exits 2 env -u MAKEFLAGS make -C "$ROOT" -s BUILD="$PWD/build" CPPFLAGS="-I$PWD/broken"
    has stderr 'needs libcsv-dev'
    [ ! -e installed ]
}

test_an_old_compiler_is_named() {
    exits 2 env -u MAKEFLAGS make -C "$ROOT" -s BUILD="$PWD/build" \
        CPPFLAGS='-w -U__GNUC__ -D__GNUC__=15 -U__clang_major__'
    has stderr 'needs GCC 16 or clang 22'
}

test_opencl_is_found_in_an_sdk() {
    mkdir -p sdk/include/CL sdk/lib64
    touch sdk/include/CL/cl.h sdk/lib64/libOpenCL.so
    for variable in CUDA_PATH ROCM_PATH AMDAPPSDKROOT INTELOCLSDKROOT; do
        env -u MAKEFLAGS -u CUDA_PATH -u ROCM_PATH PKG_CONFIG_LIBDIR=/nowhere "$variable=$PWD/sdk" \
            make -C "$ROOT" -n BUILD="$PWD/build" >commands
        has commands "-isystem $PWD/sdk/include"
        has commands "-L$PWD/sdk/lib64"
    done
}
