// Taking the view away: as commands, as folded text and as a picture.
import { chipsOf } from "./chips.js";
import { legendOf } from "./colors.js";
import { byId, element } from "./dom.js";
import { foldedChunks } from "./folded.js";
import { showDialog } from "./overlays.js";
import { pipeline } from "./pipeline.js";
import { fitText, FONT, penFor } from "./surface.js";

/** @typedef {import("./app.js").App} App */

const MARGIN = 16;
const HEADING = 60;
const LINE = 20;
const LEGEND_COLUMN = 220;
const TALLEST = 8000; // at twice that, browsers refuse a canvas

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

/** @param {App} app */
export function downloadFolded({ analysis }) {
	// A blob for each piece lets the browser keep them on disk.
	save(new Blob(Array.from(foldedChunks(analysis), (bytes) => new Blob([bytes]))), ".folded");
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
	const size = [width + 2 * MARGIN, HEADING + height + Math.ceil(legend.length / columns) * LINE + MARGIN];
	const canvas = element("canvas");
	const pen = penFor(canvas, size[0], size[1], 2);
	pen.fillStyle = theme.paper;
	pen.fillRect(0, 0, size[0], size[1]);
	pen.translate(MARGIN, HEADING);
	Object.assign(pen, { fillStyle: theme.ink, font: "600 17px system-ui, sans-serif" });
	pen.fillText(fitText(pen, display.title, width), 0, -38);
	const notes = [
		display.subtitle,
		height < wanted && "cut short",
		byId("summary").textContent,
		...chipsOf(app).map(({ kind, text }) => `${kind} ${text}`),
	];
	Object.assign(pen, { fillStyle: theme.muted, font: FONT });
	pen.fillText(fitText(pen, notes.filter(Boolean).join(" · "), width), 0, -16);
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
