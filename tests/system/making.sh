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

test_installed_programs_work_from_any_folder() {
    env -u MAKEFLAGS make -C "$ROOT" -s BUILD="$BUILD" install DESTDIR="$PWD/stage" PREFIX=/opt/x
    exits 0 stage/opt/x/bin/clgauge run --quick launch.roundtrip --out run
    exits 0 stage/opt/x/bin/clgauge report run pocl-epyc
    has report.html '<img'
}
