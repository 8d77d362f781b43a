// Why a view has nothing to show, or less than it could.

/**
 * What the view of threads lacks. Reading the recording itself gives all that there is, so then no advice can help.
 * @param {import("./profile.js").Profile} profile
 */
export function missingLabelsNote({ display, threads }) {
	const hasThreads = threads.some(({ labels }) => labels.has("tid") || labels.has("pid") || labels.has("comm"));
	const missing = hasThreads ? "times" : "threads or times";
	const use = hasThreads ? "Choose rows to narrow the selection. " : "";
	return display.recorded
		? `${use}The recording has no ${missing}.`
		: `${use}These lines have no ${missing}. If the profiler kept any, give fg-render its own file.`;
}
