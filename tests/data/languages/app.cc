// The "app" of the recipes for each language: main calls outer, and inner spins.
#include <ctime>

namespace shop {
volatile unsigned sum;

[[gnu::noinline]] void inner()
{
	for (unsigned i = 0; i < 1000000; i++)
		sum = sum + i;
}

void outer()
{
	while (std::clock() < CLOCKS_PER_SEC / 10)
		inner();
}
} // namespace shop

int main()
{
	shop::outer();
}
