/* Small kernels that leave a mark by which the host can tell that they ran. */

kernel void stamp(global uint *words, uint stride, uint token)
{
    uint item = get_global_id(0);
    words[item * stride] = token + item;
}

kernel void gather(global uint *sums, global const uint *words, uint stride)
{
    uint item = get_global_id(0);
    sums[item] = words[item * stride];
}

/* In place, so a launch that is lost, or that overtakes the one before, changes the result. */
kernel void churn(global uint *words, uint rounds)
{
    uint word = words[get_global_id(0)];
    for (uint round = 0; round < rounds; round++)
        CHURN(word, 1);
    words[get_global_id(0)] = word;
}
