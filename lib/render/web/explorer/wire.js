// The page's data: protobuf messages, as zlib data in base64.
import { toBytes, toRaw } from "../shared/text.js";

/** @param {string} base64 */
export async function inflate(base64) {
	const stream = new Blob([toBytes(atob(base64))]).stream().pipeThrough(new DecompressionStream("deflate"));
	return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {number} value */
export function unzigzag(value) {
	return value % 2 ? -(value + 1) / 2 : value / 2;
}

/** Packed varints. Past their end it gives zeros, as a missing column does. */
export class Varints {
	/** @param {Uint8Array} bytes */
	constructor(bytes) {
		this.bytes = bytes;
		this.place = 0;
	}

	get done() {
		return this.place >= this.bytes.length;
	}

	next() {
		let value = 0;
		for (let scale = 1; this.place < this.bytes.length; scale *= 128) {
			const byte = this.bytes[this.place++];
			value += (byte & 127) * scale;
			if (byte < 128) break;
		}
		return value;
	}

	/** @template {Uint32Array | Float64Array} T @param {T} array */
	fill(array) {
		for (let i = 0; i < array.length && !this.done; i++) array[i] = this.next();
		return array;
	}

	/** All that are left, if they fit 32 bits. */
	rest() {
		let count = 0;
		for (let i = this.place; i < this.bytes.length; i++) if (this.bytes[i] < 128) count++;
		return this.fill(new Uint32Array(count));
	}
}

export class Message {
	/** @param {Uint8Array} bytes */
	constructor(bytes) {
		/** @type {number[]} */
		this.integers = [];
		/** @type {Uint8Array[][]} */
		this.fields = [];
		for (const reader = new Varints(bytes); !reader.done;) {
			const tag = reader.next();
			const value = reader.next();
			if (tag & 7) (this.fields[tag >> 3] ??= []).push(bytes.subarray(reader.place, (reader.place += value)));
			else this.integers[tag >> 3] = value;
		}
	}

	/** @param {number} field */
	integer(field) {
		return this.integers[field] ?? 0;
	}

	/** @param {number} field */
	all(field) {
		return this.fields[field] ?? [];
	}

	/** @param {number} field */
	raws(field) {
		return this.all(field).map(toRaw);
	}

	/** @param {number} field */
	column(field, index = 0) {
		return new Varints(this.all(field)[index] ?? new Uint8Array());
	}
}
