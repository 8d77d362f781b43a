// Taking the view away: as commands, as folded text and as a picture.
import { followPath } from "./branch.js";
import { chipsOf } from "./chips.js";
import { legendOf } from "./colors.js";
import { byId, element } from "./dom.js";
import { foldedChunks } from "./folded.js";
import { ownName } from "./names.js";
import { showDialog } from "./overlays.js";
import { queryOf } from "../shared/pattern.js";
import { pipeline } from "./pipeline.js";
import { fitText, FONT, penFor } from "./surface.js";
import { NO_VALUE } from "./labels.js";
import { formatShare } from "../shared/units.js";

/** @typedef {import("./app.js").App} App */

const MARGIN = 16;
const TITLE = 36;
const LINE = 20;
const LEGEND_COLUMN = 220;
const TALLEST = 8000; // at twice that, browsers refuse a canvas
/** A download that takes longer shows how far it is. */
const PATIENCE_MS = 150;
/** The frames that name a zoom, counting back from its own. */
const ZOOM_FRAMES = 3;

function fileName() {
	const name = location.pathname.slice(location.pathname.lastIndexOf("/") + 1) || "index.html";
	return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? name;
}

/** @param {Blob} blob @param {string} ending */
function save(blob, ending) {
	const href = URL.createObjectURL(blob);
	element("a", { href, download: fileName().replace(/\.html?$/i, "") + ending }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * It is shown too, as a browser may refuse the clipboard.
 * @param {App} app
 */
export async function copyPipeline({ analysis }) {
	const text = pipeline(analysis, fileName());
	const copied = await navigator.clipboard?.writeText(text).then(
		() => true,
		() => false,
	);
	showDialog(copied ? "Pipeline copied" : "Copy this pipeline", [element("pre", {}, text)]);
}

/** Lets the browser paint and take input. A timer would too, but crawls once its tab is in the background. */
function nextTask() {
	const { port1, port2 } = new MessageChannel();
	return new Promise((resume) => {
		port1.onmessage = resume;
		port2.postMessage(null);
	});
}

/**
 * Closing the dialog that shows its progress cancels it.
 * @param {App} app
 */
export async function downloadFolded({ analysis }) {
	const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
	const bar = element("progress", { id: "progress", "aria-labelledby": "dialog-title" });
	const started = performance.now();
	const pieces = [];
	let shown = false;
	for (const bytes of foldedChunks(analysis, (share) => (bar.value = share))) {
		// A blob for each piece lets the browser keep them on disk.
		pieces.push(new Blob([bytes]));
		if (!shown && performance.now() - started > PATIENCE_MS) {
			showDialog("Writing the folded text", [bar, element("p", { class: "muted" }, "Close this to cancel.")]);
			shown = true;
		}
		await nextTask();
		if (shown && !dialog.open) return;
	}
	if (shown) dialog.close();
	save(new Blob(pieces), ".folded");
}

/**
 * What part of the selection the view shows; "" for all of it.
 * @param {App} app
 */
function zoomNote({ state, analysis, profile: { clock, extent } }) {
	const { view, span, zoom } = state;
	if (view === "timeline" && span && extent)
		return span.map((time) => clock.describe(time - extent[0], (span[1] - span[0]) / 100)).join(" – ");
	const focus = (view === "flame" || view === "sunburst") && followPath(analysis.roots, zoom);
	if (!focus || !focus.parent) return "";
	const names = focus.trail.slice(1).map(({ level }) => ownName(analysis.frames[level])[0]);
	const path = names.length > ZOOM_FRAMES ? ["…", ...names.slice(-ZOOM_FRAMES)] : names;
	return `${path.join(" › ")} (${formatShare(focus.size, analysis.sizeOf(focus.growth.side))})`;
}

/**
 * All that a reader needs to know of a picture, who does not have the page.
 * @param {App} app
 */
function captionOf(app) {
	const { analysis, state, profile } = app;
	const { metric, matches } = analysis;
	const side = analysis.side();
	const summary = byId("summary").textContent ?? "";
	const zoom = zoomNote(app);
	return [
		profile.display.subtitle,
		metric.name !== NO_VALUE && !summary.includes(metric.name) && `Metric ${metric.name}`,
		profile.differential && (analysis.before ? "Sizes before" : "Sizes after"),
		...summary.split(" · "),
		...chipsOf(app).map(({ kind, text }) => `${kind} ${text}`),
		analysis.sides[0].leafFirst && (analysis.sideNames[0] === "all" ? "Bottom-up" : "Callers"),
		zoom && `Zoom ${zoom}`,
		matches &&
			`Search ${queryOf(state.search).text} (${formatShare(analysis.matched(side), analysis.sizeOf(side))})`,
		state.view === "timeline" && state.thread && `Find ${state.thread}`,
	].flatMap((note) => note || []);
}

/**
 * As many notes on a line as fit, and a long one on several.
 * @param {import("./surface.js").Pen} pen
 * @param {string[]} notes
 * @param {number} width
 */
function wrap(pen, notes, width) {
	const fits = (/** @type {string} */ text) => pen.measureText(text).width <= width;
	/** @type {string[]} */
	const lines = [];
	const add = (/** @type {string} */ text, /** @type {string} */ joint) => {
		if (lines.length && fits(lines.at(-1) + joint + text)) lines[lines.length - 1] += joint + text;
		else lines.push(fitText(pen, text, width));
	};
	for (const note of notes) (fits(note) ? [note] : note.split(" ")).forEach((text, i) => add(text, i ? " " : " · "));
	return lines;
}

/**
 * Under the title and what is selected, and above the legend.
 * @param {App} app
 */
export function downloadPicture(app) {
	const {
		theme,
		profile: { display },
	} = app;
	const { width, height: wanted, paint } = app.view.picture();
	const height = Math.min(wanted, TALLEST);
	const legend = legendOf(app.analysis);
	const columns = Math.max(Math.floor(width / LEGEND_COLUMN), 1);
	const canvas = element("canvas");
	const caption = wrap(penFor(canvas, 1, 1), [...captionOf(app), ...(height < wanted ? ["cut short"] : [])], width);
	const heading = TITLE + caption.length * LINE + 4;
	const size = [width + 2 * MARGIN, heading + height + Math.ceil(legend.length / columns) * LINE + MARGIN];
	const pen = penFor(canvas, size[0], size[1], 2);
	pen.fillStyle = theme.paper;
	pen.fillRect(0, 0, size[0], size[1]);
	pen.translate(MARGIN, heading);
	Object.assign(pen, { fillStyle: theme.ink, font: "600 17px system-ui, sans-serif" });
	pen.fillText(fitText(pen, display.title, width), 0, 22 - heading);
	Object.assign(pen, { fillStyle: theme.muted, font: FONT });
	caption.forEach((text, i) => pen.fillText(text, 0, TITLE + (i + 0.5) * LINE - heading));
	legend.forEach(({ color, name, note = "" }, i) => {
		const [x, y] = [(i % columns) * LEGEND_COLUMN, height + (Math.floor(i / columns) + 0.75) * LINE];
		pen.fillStyle = color;
		pen.fillRect(x, y - 5, 10, 10);
		pen.fillStyle = theme.ink;
		pen.fillText(`${fitText(pen, name, LEGEND_COLUMN - 80)}  ${note}`, x + 16, y);
	});
	paint(pen, height);
	canvas.toBlob((blob) => blob && save(blob, `-${app.state.view}.png`));
}
