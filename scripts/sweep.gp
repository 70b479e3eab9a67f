# A sweep from first_x to last_x, in x_unit: a line per device, with each point's 95% interval.
# draw.gp loads this, and then uses `height` and `draw`.

height = top + bottom + 260

if (first_x > 0) {
    set logscale x 2
    set xrange [first_x / 1.15:last_x * 1.15]
}
if (x_unit eq 'bytes' && first_x >= 1) {
    prefixes = 'B KiB MiB GiB TiB PiB EiB'
    stride = 2 * ceil(log(last_x / first_x + 1) / log(4) / 10)
    set xtics ()
    do for [power = floor(log(first_x) / log(2) + 0.01):log(last_x) / log(2) + 0.01:stride] {
        set xtics add (sprintf('%d %s', 2 ** (power % 10), word(prefixes, power / 10 + 1)) 2.0 ** power)
    }
}
if (logarithmic) {
    set logscale y
    set yrange [lowest / 1.5:highest * 1.5]
    unset mytics
} else {
    set yrange [0:highest * 1.08]
}
unset mxtics
set format y '%.10g'
set xlabel x_unit textcolor rgb ink
set ylabel axis textcolor rgb ink
set grid ytics back linestyle 100
set lmargin at screen 0.14
set rmargin at screen 0.96
set errorbars small

# Points differ in shape too, for print in grey.
array shapes[5] = [7, 5, 9, 13, 11]
draw = "plot for [d = 1:|device|] $points using 2:(of_device(d, column(3))):4:5 \
    with yerrorlines linecolor rgb colour(d) linewidth 2 pointtype shapes[(d - 1) % 5 + 1] \
    pointsize 0.7"
