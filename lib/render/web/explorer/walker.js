// The zoom and the selected frame, which the flame graph and the sunburst share, and the keys that move them.
import { followPath, pathOf } from "./branch.js";
import { showFrameMenu, showStatus, sourceOfBranch, subjectOf, tipFor } from "./details.js";
import { button, byId, element, onKeys, refill } from "./dom.js";
import { sharePivots, twinOf } from "./flame-layout.js";
import { nameElement, ownName } from "./names.js";
import { hideTip, showTip } from "./overlays.js";
import { listMatches } from "./search.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./app.js").App} App
 * @typedef {object} Picture
 * @property {import("./surface.js").Surface} surface
 * @property {(event: MouseEvent) => Branch | null | undefined} branchAt
 * @property {(branch: Branch) => Branch} zoomFor what a click on it zooms to
 * @property {() => Branch[]} drawn
 * @property {() => void} showHovered
 */

const CRUMBS = 40;
/** A match with less of the zoom than this is hard to see, and a zoom that is made for one gives it more. */
const MATCH_SHARE = { least: 1 / 200, made: 1 / 20 };

/** @param {Branch | undefined} parent */
function heaviestChild(parent) {
	return parent?.children.reduce(
		(/** @type {Branch | undefined} */ best, child) => (child.size > (best?.size ?? 0) ? child : best),
		undefined,
	);
}

export class Walker {
	/** @type {Branch | null} */
	hovered = null;
	/** While a click zooms: the picture should then stay under the pointer. */
	clicking = false;

	/** @param {App} app @param {Picture} picture */
	constructor(app, picture) {
		this.app = app;
		this.picture = picture;
		const { canvas, element: owner } = picture.surface;
		picture.surface.onPoint(
			(event) => event.pointerType !== "touch" && this.#hover(picture.branchAt(event) ?? null, event),
		);
		canvas.addEventListener("pointerleave", (event) => this.#hover(null, event));
		canvas.addEventListener("click", (event) => {
			const branch = picture.branchAt(event);
			this.clicking = true;
			if (branch) this.zoomTo(picture.zoomFor(branch));
			this.clicking = false;
		});
		canvas.addEventListener("contextmenu", (event) => {
			const branch = picture.branchAt(event);
			if (!branch?.parent) return;
			event.preventDefault();
			app.cursor = pathOf(branch);
			app.render();
			showFrameMenu(app, subjectOf(app, branch), event);
		});
		onKeys(owner, {
			"j ArrowDown": () => this.#climb(1),
			"k ArrowUp": () => this.#climb(-1),
			"h ArrowLeft": () => this.#sidestep(-1),
			"l ArrowRight": () => this.#sidestep(1),
			Enter: () => this.zoomTo(this.cursor),
			Escape: () => !!app.state.zoom && this.#zoomOut(),
			"0 Home": () => this.zoomTo(this.roots[0]),
		});
	}

	get roots() {
		return this.app.analysis.roots;
	}

	/** A butterfly whose pivots are drawn once has no roots to show. */
	get #joined() {
		return this.roots.length === 2 && sharePivots(this.roots);
	}

	get focus() {
		return followPath(this.roots, this.app.state.zoom) ?? this.roots[0];
	}

	get cursor() {
		const { focus } = this;
		const branch = followPath(this.roots, this.app.cursor) ?? focus;
		const [zoomed, trail] = [focus.trail, this.#trailOnSideOf(focus, branch)];
		const inSight = trail.includes(focus) || zoomed.includes(trail[branch.depth]);
		const cursor = inSight ? branch : focus;
		return (!cursor.parent && this.#joined && heaviestChild(cursor)) || cursor;
	}

	/**
	 * The path to a branch, or as much of it as the side of `focus` shares.
	 * @param {Branch} focus
	 * @param {Branch} branch
	 */
	#trailOnSideOf(focus, { growth, trail }) {
		return growth === focus.growth ? trail : trail.slice(0, 2).flatMap((step) => twinOf(this.roots, step) ?? []);
	}

	/**
	 * Zooms out as far as it takes to show it.
	 * @param {Branch | null | undefined} branch
	 */
	select(branch) {
		if (!branch) return;
		const { focus } = this;
		const zoomed = focus.trail;
		const common = this.#trailOnSideOf(focus, branch).findLast((step) => zoomed[step.depth] === step);
		this.app.cursor = pathOf(branch);
		const source = this.#sourceFor(branch);
		if (common === focus) this.app.update(source, "select");
		else this.app.update({ zoom: pathOf(common ?? this.roots[0]), ...source });
	}

	/** @param {Branch} branch */
	#sourceFor(branch) {
		return this.app.source.following(sourceOfBranch(this.app, branch));
	}

	/** @param {Branch} branch */
	zoomTo(branch) {
		this.app.cursor = pathOf(branch);
		this.app.update({ zoom: this.app.cursor, ...this.#sourceFor(branch) });
	}

	/** To the nearest caller that is wider, since the others would show the same. */
	#zoomOut() {
		const { focus } = this;
		this.app.cursor = pathOf(this.cursor);
		const wider = focus.trail.findLast(({ size }) => size > focus.size);
		this.app.update({ zoom: wider && wider.size < wider.trail[0].size ? pathOf(wider) : "" });
	}

	/**
	 * Down is to the heaviest child, except among a butterfly's callers, which stand upside down.
	 * @param {number} down
	 */
	#climb(down) {
		const { cursor, roots } = this;
		const side = Number(cursor.growth !== roots[0].growth);
		if (down > 0 !== (side === 1)) return this.select(heaviestChild(cursor));
		if (cursor.depth > Number(this.#joined) || roots.length === 1) return this.select(cursor.parent);
		const twin = twinOf(roots, cursor);
		this.select(this.#joined ? heaviestChild(twin) : twin);
	}

	/** @param {number} by */
	#sidestep(by) {
		const { cursor } = this;
		const siblings = cursor.parent?.children.filter(({ size }) => size) ?? [];
		this.select(siblings[siblings.indexOf(cursor) + by]);
	}

	matches() {
		const { analysis } = this.app;
		const { roots, finding } = analysis;
		// A butterfly's pivots are drawn once.
		const isTwin = (/** @type {Branch} */ { growth, depth }) =>
			depth === 1 && growth !== roots[0].growth && this.#joined;
		const is = (/** @type {Branch} */ branch) => !!finding?.is(branch) && !isTwin(branch);
		return analysis.keep(
			"matching frames",
			[finding],
			() => finding && listMatches(roots, { ...finding, is }, ({ size }) => size),
		);
	}

	/**
	 * Selects one, and zooms out or in as far as it takes to see it.
	 * @param {number} index
	 */
	showMatch(index) {
		const match = this.matches()?.found[index];
		if (!match) return;
		const { app, focus } = this;
		const { trail, size } = match;
		const source = this.#sourceFor(match);
		const zoomTo = (/** @type {Branch} */ branch) => app.update({ zoom: pathOf(branch), ...source }, "match");
		const isInZoom = this.#trailOnSideOf(focus, match).includes(focus) || focus.trail.includes(match);
		app.cursor = pathOf(match);
		if (isInZoom && size >= focus.size * MATCH_SHARE.least) app.update(source, "match");
		else if (size >= trail[0].size * MATCH_SHARE.least) zoomTo(trail[0]);
		else zoomTo(trail.find((caller) => size >= caller.size * MATCH_SHARE.made) ?? match);
		// The sunburst has only so many rings.
		if (!this.picture.drawn().includes(match) && this.focus !== match) zoomTo(match.parent ?? match);
	}

	/** @param {Branch | null} branch @param {MouseEvent} event */
	#hover(branch, event) {
		if (branch) showTip(tipFor(this.app, subjectOf(this.app, branch)), event);
		else hideTip();
		if (branch === this.hovered) return;
		this.hovered = branch;
		this.picture.surface.canvas.style.cursor = branch ? "pointer" : "";
		if (this.picture.surface.element.isConnected) this.picture.showHovered();
	}

	showStatus() {
		showStatus(this.app, subjectOf(this.app, this.cursor));
	}

	/**
	 * The path to a branch, as buttons that zoom.
	 * @param {Branch} last
	 */
	showTrail(last) {
		const { focus } = this;
		const { trail } = last;
		const isButterfly = this.roots.length === 2 && !last.parent;
		const skipped = trail.splice(1, trail.length - CRUMBS).length;
		const crumbs = trail.flatMap((branch, i) => {
			const name = branch.frame ? nameElement(...ownName(branch.frame)) : isButterfly ? "all" : branch.text;
			const crumb = button(name, () => this.zoomTo(branch), {
				"aria-current": branch === focus,
			});
			return [i > 0 && element("span", { "aria-hidden": true }, i === 1 && skipped ? "› … ›" : "›"), crumb];
		});
		const hint = isButterfly ? "Callers above, callees below." : "Click a frame to zoom.";
		refill(byId("crumbs"), [...crumbs, !last.parent && element("p", { class: "muted" }, hint)]);
	}
}
