// From a state to what the views show. Each result is kept until what it depends on changes.
import { growCalls } from "./branch.js";
import { byFunction, byLine, tally } from "./functions.js";
import { growGroups } from "./group.js";
import { hasStates } from "./labels.js";
import { matchFrames } from "./matching.js";
import { mergeFlags, mergeSide, mergeStacks } from "./merge.js";
import { faultOf } from "../shared/pattern.js";
import { findingOf } from "./search.js";
import { linesOf, narrow, tallyThreads, weigh, weighMatches, withoutTime } from "./selection.js";
import { buildTracks } from "./tracks.js";
import { allStacks, applyFilters, pivot } from "./transform.js";
import { findOneSided, weighVanished } from "./vanished.js";

/** @typedef {import("./selection.js").Side} Side */

export class Analysis {
	/** @type {Map<string, {inputs: unknown[], value: unknown}>} */
	#kept = new Map();

	/** @param {import("./profile.js").Profile} profile @param {import("./state.js").State} state */
	constructor(profile, state) {
		this.profile = profile;
		this.state = state;
	}

	/** @template T @param {string} name @param {unknown[]} inputs compared by identity @param {() => T} compute */
	keep(name, inputs, compute) {
		let entry = this.#kept.get(name);
		if (!entry || inputs.length !== entry.inputs.length || entry.inputs.some((input, i) => input !== inputs[i]))
			this.#kept.set(name, (entry = { inputs, value: compute() }));
		return /** @type {T} */ (entry.value);
	}

	get metric() {
		const { metrics } = this.profile;
		return metrics.find(({ name }) => name === this.state.metric) ?? metrics[0];
	}

	/** Whether sizes are the earlier weights of a differential profile. */
	get before() {
		return this.state.widths === "before";
	}

	/** By line. */
	get sizes() {
		return (this.before && this.profile.lines.before) || this.profile.lines.weight;
	}

	/** Only whole stacks can be split. */
	get canPivot() {
		return !this.metric.labels.has("side");
	}

	get pivot() {
		return this.canPivot ? this.state.pivot : "";
	}

	/** The sides that there are, with the callees first. */
	get sideNames() {
		return this.pivot ? ["callees", "callers"] : [...this.metric.series.keys()].sort();
	}

	/** "both", "down" or "up". The table of functions, the groups and the timeline are of the first side as it is. */
	get direction() {
		const { view, group, direction } = this.state;
		const names = this.sideNames;
		const directed = view === "flame" || view === "sunburst" || (view === "tree" && !group.length);
		if (names.length === 1 && names[0] !== "all") return names[0] === "callers" ? "up" : "down";
		if (!directed || (direction === "both" && (names.length === 1 || view === "sunburst"))) return "down";
		return direction;
	}

	/** Null where frames are shown as written. */
	get merged() {
		return this.state.lines === "merged" ? this.profile.merged : null;
	}

	/** Whether the view has frames that merging changes. */
	get canPartLines() {
		const { view, group } = this.state;
		if (view === "tree" && group.length && !group.includes("stack") && !group.includes("callers")) return false;
		return !!this.profile.merged && view !== "timeline" && view !== "functions";
	}

	/** By frame: what it is shown as. */
	get frames() {
		return (this.merged ?? this.profile).frames;
	}

	get hasStates() {
		return this.keep("has states", [this.metric], () => hasStates(this.profile, this.metric));
	}

	/** The tables of a difference are coloured by the change that they rank by, and the sunburst by module or change. */
	get colorKey() {
		const { view, color, order } = this.state;
		if (this.profile.differential) {
			if (view === "tree" || view === "functions")
				return view === "tree" || /total/.test(order) ? "total-change" : "change";
			// Only the pivot of a butterfly's callers has any self weight.
			if (!color) return this.sideNames.length === 2 ? "total-change" : "change";
		}
		const hasModules = this.keep("has modules", [], () => this.profile.frames.some(({ module }) => module));
		if (view === "sunburst" && !color.endsWith("change") && hasModules) return "module";
		return color === "state" && !(view === "flame" && this.hasStates) ? "name" : color;
	}

	/** The stacks that the filters leave, before a pivot splits them. */
	get filtered() {
		const { tree, frames } = this.profile;
		const { filters } = this.state;
		return this.keep("filtered", [JSON.stringify(filters)], () => applyFilters(allStacks(tree), frames, filters));
	}

	/** @param {string} name */
	#stacks(name) {
		const { filtered, profile } = this;
		if (!this.pivot) return filtered;
		const halves = this.keep("pivoted", [filtered, this.pivot], () => pivot(filtered, profile.frames, this.pivot));
		return name === "callers" ? halves.callers : halves.callees;
	}

	/** The lines of a side that the filters leave, whatever their time and thread. */
	passing(name = this.sideNames[0]) {
		const stacks = this.#stacks(name);
		const series = this.metric.series.get(this.pivot ? "all" : name) ?? -1;
		return this.keep(`passing ${name}`, [stacks, series], () => linesOf(this.profile, series, stacks));
	}

	/** @returns {Side} */
	side(name = this.sideNames[0]) {
		const { time, threads, box } = this.state;
		const lines = this.passing(name);
		return this.keep(`side ${name}`, [lines, String(time), String(threads ?? box)], () => {
			const stacks = this.#stacks(name);
			const weighed = weigh(this.profile, narrow(this.profile, lines, time, threads ?? box), stacks, time);
			return {
				...stacks,
				...weighed,
				name,
				leafFirst: name === "callers",
				reversed: name === "callers" && !!this.pivot,
			};
		});
	}

	/**
	 * Those that the view shows.
	 * @returns {Side[]}
	 */
	get sides() {
		const { direction, sideNames } = this;
		if (direction === "both") return sideNames.map((name) => this.side(name));
		if (direction === "down") return [this.side()];
		if (sideNames.includes("callers")) return [this.side("callers")];
		const side = this.side();
		return [this.keep("inverted", [side], () => ({ ...side, reversed: true, leafFirst: true }))];
	}

	/** The same with the frames that are shown. */
	get #shownSides() {
		const { merged, sides } = this;
		if (!merged) return sides;
		return sides.map((side, i) => {
			const stacks = this.keep(`merged stacks ${i}`, [side.place], () => mergeStacks(merged, side));
			return this.keep(`merged side ${i}`, [side], () => mergeSide(side, stacks));
		});
	}

	/** @param {string} name @param {Float64Array} weights by line */
	#sumOfMetric(name, weights) {
		const { profile, metric } = this;
		const series = metric.series.get([...metric.series.keys()].sort()[0]);
		return this.keep(name, [metric, weights], () => {
			const [{ set }, { seriesOfSet }] = [profile.lines, profile.display];
			let sum = 0;
			for (let line = 0; line < weights.length; line++)
				if (seriesOfSet[set[line]] === series) sum += weights[line];
			return sum;
		});
	}

	/** The weight of the metric before any selecting. */
	get whole() {
		return this.#sumOfMetric("whole", this.sizes);
	}

	/** What every percentage of change is of. 0 for lines that came as a butterfly, which are only a part of it. */
	get wholeBefore() {
		const { before } = this.profile.lines;
		return before && this.metric.series.size === 1 ? this.#sumOfMetric("whole before", before) : 0;
	}

	get oneSided() {
		return this.keep("one-sided", [this.metric], () => findOneSided(this.profile, this.metric));
	}

	/** The weight of the other profile's frames that have no width in the view's first side. */
	get unseen() {
		const [side] = this.#shownSides;
		return this.keep("unseen", [side, this.before], () => weighVanished(side, this.before));
	}

	/** A tree for each side that the view shows. */
	get roots() {
		const { profile, frames, state, before } = this;
		const keys = state.view === "tree" ? state.group : [];
		const sides = keys.length ? this.sides : this.#shownSides;
		const sort = state.view === "tree" ? "greater" : state.sort;
		const grow = (/** @type {Side} */ side) =>
			keys.length ? growGroups(profile, frames, side, keys, before) : growCalls(frames, side, { sort, before });
		return this.keep(state.view === "tree" ? "rows" : "roots", [...sides, frames, sort, before, String(keys)], () =>
			sides.map(grow),
		);
	}

	get byFunction() {
		return this.keep("by function", [], () => byFunction(this.profile));
	}

	get byLine() {
		return this.keep("by line", [], () => byLine(this.profile));
	}

	get functions() {
		const side = this.side();
		return this.keep("functions", [side], () => tally(this.byFunction, side));
	}

	/** Of the time and box, whichever threads are chosen among them. */
	get threads() {
		const { time, box } = this.state;
		const lines = this.passing();
		return this.keep("threads", [lines, String(time), String(box)], () =>
			tallyThreads(this.profile, narrow(this.profile, lines, time, box), time),
		);
	}

	/** The lines of the chosen threads that the timeline and the strip have no place for. */
	get untimed() {
		const { profile, state } = this;
		const lines = this.passing();
		const untimed = this.keep("untimed", [lines], () => withoutTime(profile, lines));
		return narrow(profile, untimed, null, state.threads ?? state.box);
	}

	/** Whether any selected line has one. */
	get hasTimes() {
		const { time } = this.profile.lines;
		return this.side().lines.some((line) => !Number.isNaN(time[line]));
	}

	get tracks() {
		const lines = this.passing();
		return this.keep("tracks", [lines, this.sizes], () => buildTracks(this.profile, lines, this.sizes));
	}

	/** By frame: whether the search matches it. Null without a sound pattern. */
	get matches() {
		const { search } = this.state;
		return this.keep("matches", [search], () =>
			search && !faultOf(search) ? matchFrames(this.profile.frames, search) : null,
		);
	}

	/** The same for the frames that are shown: a merged one matches if any of its lines does. */
	get shownMatches() {
		const { matches, merged } = this;
		return merged && matches ? this.keep("merged matches", [matches], () => mergeFlags(merged, matches)) : matches;
	}

	/** The same for the branches of `roots`. */
	get finding() {
		const { shownMatches: matches, roots, profile, state } = this;
		return this.keep(
			"finding",
			[matches, roots],
			() => matches && findingOf(roots, profile.frames, matches, state.search),
		);
	}

	/**
	 * The weight that the search matches.
	 * @param {Side} side
	 */
	matched(side, before = this.before) {
		const { matches } = this;
		return this.keep(`matched ${side.name} ${before}`, [side, matches], () =>
			matches ? weighMatches(side, matches, before) : 0,
		);
	}

	/** @param {{total: number, totalBefore: number}} weighed */
	sizeOf({ total, totalBefore }) {
		return this.before ? totalBefore : total;
	}
}
