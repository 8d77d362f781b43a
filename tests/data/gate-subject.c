/* gate-subject CHECKING FORMATTING: a program for bench/rows/gate.bash to record. It formats,
 * parses, sorts, indexes and checks random numbers. The arguments are the percent of their usual
 * work that checksum() and format_records() do. The first is a loop; the second is all callees. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	ROUNDS = 25,
	RECORDS = 4000,
	SLOTS = 1 << 18,
	CHECKED_BYTES = 750000,
};

static uint64_t state = 1;
static char texts[RECORDS][32];
static double numbers[RECORDS];
static char *slots[SLOTS];
static volatile uint64_t result;

static void format_records(long percent)
{
	for (long i = 0; i < RECORDS * percent / 100; i++) {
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

static void store_records(long percent)
{
	index_records();
	result = checksum(CHECKED_BYTES / 100 * percent);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	long checking = strtol(argv[1], NULL, 10), formatting = strtol(argv[2], NULL, 10);
	for (int round = 0; round < ROUNDS; round++) {
		/* The first round fills every text, so the later stages' work stays the same. */
		format_records(round ? formatting : 100);
		parse_records();
		sort_records();
		store_records(checking);
	}
	return 0;
}
