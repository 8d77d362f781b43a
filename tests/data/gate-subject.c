/* gate-subject PERMILLE: a program for bench/rows/gate.bash to record. It formats, parses, sorts
 * and indexes random numbers. checksum() takes about 2% of the time, and PERMILLE makes it do
 * that many thousandths more. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	ROUNDS = 25,
	RECORDS = 4000,
	SLOTS = 1 << 18,
	CHECKED_BYTES = 40000,
};

static uint64_t state = 1;
static char texts[RECORDS][32];
static double numbers[RECORDS];
static char *slots[SLOTS];
static volatile uint64_t result;

static void format_records(void)
{
	for (size_t i = 0; i < RECORDS; i++) {
		state = state * 6364136223846793005u + 1442695040888963407u;
		snprintf(texts[i], sizeof(*texts), "%.6f", (double)(state >> 30) / 977);
	}
}

static void parse_records(void)
{
	for (size_t i = 0; i < RECORDS; i++)
		numbers[i] = strtod(texts[i], NULL);
}

static int compare_numbers(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static void sort_records(void)
{
	qsort(numbers, RECORDS, sizeof(*numbers), compare_numbers);
}

static void index_records(void)
{
	for (size_t i = 0; i < RECORDS; i++) {
		char **slot = &slots[(uint64_t)numbers[i] % SLOTS];
		free(*slot);
		*slot = strdup(texts[i]);
	}
}

static uint64_t checksum(size_t length)
{
	uint64_t sum = 0;
	for (size_t i = 0; i < length; i++)
		sum = (sum ^ ((const unsigned char *)texts)[i % sizeof(texts)]) * 1099511628211u;
	return sum;
}

static void store_records(long permille)
{
	index_records();
	result = checksum(CHECKED_BYTES + CHECKED_BYTES / 1000 * permille);
}

int main(int argc, char **argv)
{
	long permille = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	for (int round = 0; round < ROUNDS; round++) {
		format_records();
		parse_records();
		sort_records();
		store_records(permille);
	}
	return 0;
}
