// Only inner runs long enough to be compiled.
function inner() {
	let sum = 0;
	while (process.cpuUsage().user < 250000) for (let i = 0; i < 1e6; i++) sum ^= i;
	return sum;
}

function outer() {
	return inner();
}

function main() {
	return outer();
}

main();
