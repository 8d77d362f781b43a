/* With gcc -O1, the call of `middle` begins with an empty range at the first byte of the unit. */
static inline __attribute__((always_inline)) unsigned long inner(unsigned long value)
{
	for (int i = 0; i < 1000000; i++)
		value = value * 31 + (value >> 7) + i;
	return value;
}

static inline __attribute__((always_inline)) unsigned long middle(unsigned long value)
{
	return inner(value + 3) * 5;
}

unsigned long outer(unsigned long value);

unsigned long outer(unsigned long value)
{
	return middle(value ^ 9) + 1;
}
