// Writes the view into the URL and the history. That keeps a browser busy, so it waits until the view is painted.

/** Browsers refuse more than a few changes of the URL a second. */
const GESTURE_MS = 300;

export class Address {
	/** Names the change that is being made little by little, in one entry of the history. */
	#gesture = "";
	/** @type {{url: string, isNew: boolean} | null} */
	#unwritten = null;

	/** @param {string} url @param {string} gesture names a series of changes that Back undoes as one */
	go(url, gesture = "") {
		const continues = gesture !== "" && gesture === this.#gesture;
		this.#gesture = gesture;
		if (!continues) this.#write();
		if (this.#unwritten) return void (this.#unwritten.url = url);
		this.#unwritten = { url, isNew: !continues };
		requestAnimationFrame(() => setTimeout(() => this.#write(), continues ? GESTURE_MS : 0));
	}

	/** The next change is a step of its own, even if it is of the same kind. */
	endGesture() {
		this.#gesture = "";
	}

	/** The browser has gone elsewhere by itself. */
	forget() {
		this.endGesture();
		this.#unwritten = null;
	}

	/** Never out of the page. */
	back() {
		this.#write();
		if (history.state === "ours") history.back();
	}

	#write() {
		if (!this.#unwritten) return;
		const { url, isNew } = this.#unwritten;
		this.#unwritten = null;
		try {
			history[isNew ? "pushState" : "replaceState"]("ours", "", url);
		} catch {
			// A sandboxed frame may not write its history, and works without.
		}
	}
}
