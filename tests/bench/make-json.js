// make-json.js cpuprofile NODES SAMPLES, or trace SLICES: writes a profile of that size to stdout,
// laid out as V8 and Chrome write theirs and the same on every run.
const { writeFileSync } = require("node:fs");

let seed = 1;
function below(limit) {
	seed = (seed * 48271) % 2147483647;
	return seed % limit;
}

function writeList(before, count, item, after) {
	let text = before;
	for (let i = 0; i < count; i++) {
		text += (i ? "," : "") + JSON.stringify(item(i));
		if (text.length > 1e6) {
			writeFileSync(1, text);
			text = "";
		}
	}
	writeFileSync(1, text + after);
}

// Nodes are in preorder, in subtrees of 500 that wander some tens of frames deep.
function writeCpuprofile(nodes, samples) {
	const children = Array.from({ length: nodes }, () => []);
	const path = [0];
	for (let i = 1; i < nodes; i++) {
		path.length = i % 500 ? Math.max(1, path.length - (below(10) ? 0 : below(18))) : 1;
		children[path.at(-1)].push(i + 1);
		path.push(i);
	}
	const node = (i) => {
		const f = below(5000);
		const callFrame = {
			functionName: i ? `visitNode${f}` : "(root)",
			scriptId: String(f % 200),
			url: `file:///srv/app/lib/module${f % 200}.js`,
			lineNumber: f,
			columnNumber: f % 40,
		};
		return { id: i + 1, callFrame, hitCount: 0, children: children[i] };
	};
	writeList('{"nodes":[', nodes, node, '],"startTime":0,"endTime":0,');
	writeList('"samples":[', samples, () => 2 + below(1 + below(nodes - 1)), "],");
	writeList('"timeDeltas":[', samples, () => 1000 + below(200), "]}");
}

// Tasks of eight nested slices, on eight threads.
function writeTrace(slices) {
	const slice = (i) => ({
		args: { src_file: "base/task/sequence_manager.cc", src_func: "PostTask" },
		cat: "toplevel",
		dur: 100 - 10 * (i % 8),
		name: `Step${i % 8}::Run${below(3)}`,
		ph: "X",
		pid: 1,
		tid: (i >> 3) % 8,
		ts: 1e11 + 20 * (i >> 3) + (i % 8),
	});
	writeList('{"traceEvents":[', slices, slice, "]}");
}

const [kind, ...sizes] = process.argv.slice(2);
(kind === "trace" ? writeTrace : writeCpuprofile)(...sizes.map(Number));
