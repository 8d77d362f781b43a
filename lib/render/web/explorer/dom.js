// Making elements. Whatever a profile says reaches the page as a text node or an attribute's value.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes undefined ones are left out
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
	const made = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes))
		if (value !== undefined) made.setAttribute(name, String(value));
	fill(made, children);
	return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, children) {
	parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * The same, but the keyboard stays on the control of the same name.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function refill(parent, children) {
	const nameOf = (/** @type {Element | null} */ control) =>
		control?.getAttribute("aria-label") ?? control?.textContent;
	const focused = parent.contains(document.activeElement) ? nameOf(document.activeElement) : undefined;
	fill(parent, children);
	if (focused === undefined) return;
	const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("button:enabled, select")]);
	(controls.find((control) => nameOf(control) === focused) ?? controls[0])?.focus();
}

/** @param {string} id */
export function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child} text @param {() => void} act @param {Parameters<typeof element>[1]} attributes */
export function button(text, act, attributes = {}) {
	const made = element("button", attributes, text);
	made.addEventListener("click", act);
	return made;
}

/** @param {string} color */
export function swatch(color) {
	const made = element("i", { class: "swatch" });
	made.style.background = color;
	return made;
}

/** @typedef {[value: string, text: string][]} Choices */

/** @param {string} name @param {Choices} choices @param {string} value @param {(value: string) => void} choose */
export function dropdown(name, choices, value, choose) {
	const select = element("select", { "aria-label": name });
	for (const [choice, text] of choices) select.append(element("option", { value: choice }, text));
	select.value = value;
	select.addEventListener("change", () => choose(select.value));
	return select;
}

/** @param {string} name @param {Choices} choices @param {string} value @param {(value: string) => void} choose */
export function segments(name, choices, value, choose) {
	const buttons = choices.map(([choice, text]) =>
		button(text, () => choose(choice), { "aria-pressed": choice === value }),
	);
	return element("div", { class: "segments", role: "group", "aria-label": name }, ...buttons);
}

/** @typedef {{x: number, y: number}} Point */

/**
 * Where an event is within an element.
 * @param {MouseEvent} event
 * @param {Element} target
 * @returns {Point}
 */
export function pointIn(event, target) {
	const { left, top } = target.getBoundingClientRect();
	return { x: event.clientX - left, y: event.clientY - top };
}

/**
 * Follows a mouse, pen or finger. `begin` gives what to call as it moves, and at its end with null if it was
 * cancelled.
 * @param {HTMLElement} target
 * @param {(from: Point, event: PointerEvent) => {move(to: Point): void, end(to: Point | null): void}} begin
 */
export function onDrag(target, begin) {
	target.addEventListener("pointerdown", (down) => {
		if (down.button > 1 || !down.isPrimary) return;
		const { move, end } = begin(pointIn(down, target), down);
		const listeners = new AbortController();
		const { signal } = listeners;
		const finish = (/** @type {Point | null} */ to) => {
			listeners.abort();
			end(to);
		};
		target.setPointerCapture(down.pointerId);
		target.addEventListener("pointermove", (event) => move(pointIn(event, target)), { signal });
		target.addEventListener("pointerup", (event) => finish(pointIn(event, target)), { signal });
		target.addEventListener("pointercancel", () => finish(null), { signal });
	});
}

/**
 * Runs the action for a key that is pressed alone or with Shift, unless it returns false.
 * @param {HTMLElement} target
 * @param {Record<string, () => unknown>} actions by keys, with blanks between them
 */
export function onKeys(target, actions) {
	target.addEventListener("keydown", (event) => {
		const name = event.key === " " ? "Space" : event.key;
		const action = Object.entries(actions).find(([keys]) => keys.split(" ").includes(name))?.[1];
		if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || action() === false)
			return;
		event.preventDefault();
		event.stopPropagation();
	});
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
	return Math.max(low, Math.min(value, high));
}
