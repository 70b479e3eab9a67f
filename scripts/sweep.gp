# A sweep from first_x to last_x, in x_unit: a line per device, with each point's 95% interval.
# A dashed line marks break_even[d], the size from which the first GPU is ahead of CPU d.
# draw.gp loads this, and then uses `height` and `draw`.

height = top + bottom + 260

# On a linear axis, main memory's latency would flatten the steps between the caches.
logarithmic = highest > 10 * lowest

# A roofline is drawn under each device's own peak[d] and slope[d].
roof(d, x) = peak[d] > 0 ? (x * slope[d] < peak[d] ? x * slope[d] : peak[d]) : NaN
do for [d = 1:|device|] {
    if (peak[d] > 0) {
        logarithmic = 1
        highest = peak[d] > highest ? peak[d] : highest
    }
}
set samples 400

if (first_x > 0) {
    set logscale x 2
    set xrange [first_x / 1.15:last_x * 1.15]
}
if (first_x >= 1 && last_x >= 1024) {
    prefixes = x_unit eq 'bytes' ? '" B" " KiB" " MiB" " GiB" " TiB" " PiB"' : '"" K M G T P'
    stride = ceil(log(last_x / first_x + 1) / log(2) / 10)
    set xtics ()
    do for [power = floor(log(first_x) / log(2) + 0.01):log(last_x) / log(2) + 0.01:stride] {
        set xtics add (sprintf('%d%s', 2 ** (power % 10), word(prefixes, power / 10 + 1)) 2.0 ** power)
    }
}
if (logarithmic) {
    set logscale y (highest > 100 * lowest ? 10 : 2)
    set yrange [lowest / 1.5:highest * 1.5]
    unset mytics
} else {
    set yrange [0:highest * 1.08]
}
do for [d = 1:|device|] {
    if (break_even[d] > 0) {
        set arrow from break_even[d], graph 0 to break_even[d], graph 1 \
            nohead back linecolor rgb colour(d) dashtype 2
        set label 'GPU ahead' at break_even[d], graph 0.98 right rotate by 90 \
            offset (break_even[d] > first_x ? -1.5 : 1.2), 0 font ',11' textcolor rgb ink
    }
}
unset mxtics
set format y '%.10g'
set xlabel x_unit textcolor rgb ink
set ylabel axis(logarithmic) textcolor rgb ink
set grid ytics back linestyle 100
set lmargin at screen 0.14
set rmargin at screen 0.96
set errorbars small

# Points differ in shape too, for print in grey.
array shapes[5] = [7, 5, 9, 13, 11]
draw = "plot for [d = 1:|device|] $points using 2:(of_device(d, column(3))):4:5 \
    with yerrorlines linecolor rgb colour(d) linewidth 2 pointtype shapes[(d - 1) % 5 + 1] \
    pointsize 0.7, \
    for [d = 1:|device|] roof(d, x) with lines linecolor rgb colour(d) dashtype 2"
