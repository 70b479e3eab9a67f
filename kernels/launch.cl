/* The kernel whose launches are timed. */
kernel void empty(void)
{
}

/* An empty kernel leaves nothing to check. This one is launched the same way, and does. */
kernel void witness(global uint *sums, uint token)
{
    sums[get_global_id(0)] = token;
}
