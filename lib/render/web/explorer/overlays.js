// What floats over the page: the tooltip, menus and the dialog.
import { button, byId, clamp, element, fill, onKeys } from "./dom.js";

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./dom.js").Point} Point
 */

const MARGIN = 8;

/** @type {Element | null} */
let menuOwner = null;

/**
 * Beside a point of the window, on the side where it fits.
 * @param {HTMLElement} box
 * @param {Point} point
 * @param {number} gap
 */
function place(box, { x, y }, gap) {
	box.hidden = false;
	const { width, height } = box.getBoundingClientRect();
	const along = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
		`${clamp(at + gap + size > room - MARGIN ? at - gap - size : at + gap, MARGIN, room - size - MARGIN)}px`;
	Object.assign(box.style, { left: along(x, width, innerWidth), top: along(y, height, innerHeight) });
}

/** @param {Child[]} content @param {Point} point */
export function showTip(content, point) {
	if (!byId("menu").hidden) return;
	fill(byId("tip"), content);
	place(byId("tip"), point, 14);
}

export function hideTip() {
	byId("tip").hidden = true;
}

function closeMenu() {
	if (byId("menu").hidden) return;
	if (menuOwner instanceof HTMLElement) menuOwner.focus();
	byId("menu").hidden = true;
}

/** @param {Child} heading @param {[text: string, act: () => void][]} items @param {Point} point */
export function showMenu(heading, items, point) {
	const choose = (/** @type {() => void} */ act) => () => {
		closeMenu();
		act();
	};
	const buttons = items.map(([text, act]) => button(text, choose(act), { role: "menuitem", tabindex: -1 }));
	for (const item of buttons) item.addEventListener("pointermove", () => item.focus());
	hideTip();
	closeMenu();
	menuOwner = document.activeElement;
	fill(byId("menu"), [heading && element("p", {}, heading), ...buttons]);
	place(byId("menu"), point, 2);
	buttons[0].focus();
}

/**
 * The point from which an element's menu hangs.
 * @param {Element} owner
 */
export function below(owner) {
	const { left, bottom } = owner.getBoundingClientRect();
	return { x: left, y: bottom };
}

/** @param {string} title @param {Child[]} content */
export function showDialog(title, content) {
	hideTip();
	byId("dialog-title").textContent = title;
	fill(byId("dialog-body"), content);
	/** @type {HTMLDialogElement} */ (byId("dialog")).showModal();
}

export function setUpOverlays() {
	const [menu, dialog] = [byId("menu"), /** @type {HTMLDialogElement} */ (byId("dialog"))];
	const move = (/** @type {number} */ by) => () => {
		const items = [...menu.querySelectorAll("button")];
		items.at((items.findIndex((item) => item === document.activeElement) + by) % items.length)?.focus();
	};
	onKeys(menu, { "ArrowDown j": move(1), "ArrowUp k": move(-1), "Escape Tab": closeMenu });
	menu.addEventListener("contextmenu", (event) => event.preventDefault());
	addEventListener("pointerdown", ({ target }) => menu.contains(/** @type {Node} */ (target)) || closeMenu());
	addEventListener("keydown", hideTip, true);
	for (const owner of [menu, dialog]) owner.addEventListener("keydown", (event) => event.stopPropagation());
	byId("dialog-close").addEventListener("click", () => dialog.close());
}
