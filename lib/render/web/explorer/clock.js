// Times are ticks from a base, so that seconds since 1970 stay exact in a double.

const TIME = /^(-?)(\d+)(?:\.(\d*))?([eE][+-]?\d+)?$/;

export class Clock {
	/** @param {number} base whole seconds @param {number} tick nanoseconds */
	constructor(base, tick) {
		this.base = base;
		this.tick = tick;
		this.perSecond = 1e9 / tick;
	}

	/**
	 * NaN if it is no time.
	 * @param {string} seconds
	 */
	parse(seconds) {
		const [, minus, whole, fraction = "", exponent] = TIME.exec(seconds) ?? [];
		if (!whole) return NaN;
		if (exponent) return Math.round((Number(seconds) - this.base) * 1e9) / this.tick;
		const sign = minus ? -1 : 1;
		return (
			(sign * Number(whole) - this.base) * this.perSecond +
			(sign * Math.round(Number(`0.${fraction}`) * 1e9)) / this.tick
		);
	}

	/**
	 * In seconds, as a label has it.
	 * @param {number} ticks
	 */
	spell(ticks, decimals = this.tick === 1 ? 9 : 6) {
		const time = BigInt(this.base) * 1000000000n + BigInt(Math.round(ticks)) * BigInt(this.tick);
		const digits = String(time < 0 ? -time : time).padStart(10, "0");
		return (
			(time < 0 ? "-" : "") + digits.slice(0, -9) + (decimals ? `.${digits.slice(-9).slice(0, decimals)}` : "")
		);
	}

	/**
	 * A length of time, for people, to the precision of `step`.
	 * @param {number} ticks
	 * @param {number} step
	 */
	describe(ticks, step = ticks / 100) {
		const seconds = ticks / this.perSecond;
		const [name, size] = seconds >= 1 || !ticks ? ["s", 1] : seconds >= 1e-3 ? ["ms", 1e-3] : ["µs", 1e-6];
		const decimals = ticks ? Math.ceil(-Math.log10(Math.max(step, 1) / this.perSecond / size) - 1e-9) : 0;
		return `${(seconds / size).toFixed(Math.max(decimals, 0))} ${name}`;
	}
}
