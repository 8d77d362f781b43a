// Drives WebKitGTK, which speaks only WebDriver and needs a display, through the few calls of Playwright's page
// that the main flows use.
"use strict";
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const net = require("node:net");
const { setTimeout: delay } = require("node:timers/promises");

// From the WebDriver standard's table of keys.
const KEYS = {
	Backspace: "\ue003",
	Tab: "\ue004",
	Enter: "\ue006",
	Shift: "\ue008",
	Control: "\ue009",
	Escape: "\ue00c",
	ArrowLeft: "\ue012",
	ArrowUp: "\ue013",
	ArrowRight: "\ue014",
	ArrowDown: "\ue015",
};
const PATIENCE_MS = 60_000;

async function freePort() {
	const server = net.createServer().listen(0, "127.0.0.1");
	await once(server, "listening");
	const { port } = server.address();
	await new Promise((closed) => server.close(closed));
	return port;
}

// Repeats `attempt` until it gives something true.
async function until(attempt) {
	for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await delay(20)) {
		const result = await attempt();
		if (result) return result;
	}
	throw new Error(`timed out: ${attempt}`);
}

function pageOf(send) {
	const evaluate = (script, argument = null) =>
		send("execute/sync", { script: `return (${script})(arguments[0])`, args: [argument] });
	const perform = (type, actions) => send("actions", { actions: [{ type, id: type, actions }] });
	let point = { x: 0, y: 0 };
	const mouse = {
		move: (x, y) => perform("pointer", [{ type: "pointerMove", ...(point = { x: x | 0, y: y | 0 }) }]),
		down: () => perform("pointer", [{ type: "pointerDown", button: 0 }]),
		up: () => perform("pointer", [{ type: "pointerUp", button: 0 }]),
		wheel: (deltaX, deltaY) => perform("wheel", [{ type: "scroll", ...point, deltaX, deltaY }]),
		async click(x, y) {
			await mouse.move(x, y);
			await mouse.down();
			await mouse.up();
		},
	};
	const chord = (keys) => [
		...keys.map((key) => ({ type: "keyDown", value: KEYS[key] ?? key })),
		...keys.toReversed().map((key) => ({ type: "keyUp", value: KEYS[key] ?? key })),
	];
	const page = {
		evaluate,
		mouse,
		keyboard: {
			press: (keys) => perform("key", chord(keys.split(/\+(?=.)/))),
			type: (text) =>
				perform(
					"key",
					[...text].flatMap((key) => chord([key])),
				),
		},
		goto: (url) => send("url", { url }),
		goBack: () => send("back", {}),
		waitForFunction: (script, argument) => until(() => evaluate(script, argument)),
		waitForSelector: (selector) => page.waitForFunction((s) => document.querySelector(s) !== null, selector),
		$eval: (selector, script, argument) =>
			evaluate(`([s, a]) => (${script})(document.querySelector(s), a)`, [selector, argument]),
		$$eval: (selector, script, argument) =>
			evaluate(`([s, a]) => (${script})([...document.querySelectorAll(s)], a)`, [selector, argument]),
		textContent: (selector) => page.$eval(selector, (element) => element.textContent),
		async click(selector) {
			const { x, y, width, height } = await page.$eval(selector, (e) => e.getBoundingClientRect().toJSON());
			await mouse.click(x + width / 2, y + height / 2);
		},
		screenshot: async () => Buffer.from(await send("screenshot"), "base64"),
		async close() {
			// Or the next page's wheel would turn from where this one's was left.
			await send("actions", undefined, "DELETE");
			await page.goto("about:blank");
		},
		on() {}, // WebDriver has no events.
		setDefaultTimeout() {},
	};
	return page;
}

// A browser with one window, so one page at a time. The window cannot be narrower than its toolbar.
async function launchWebKit(home) {
	const flags = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"];
	const display = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
	const [number] = await once(display.stdout, "data");
	const port = await freePort();
	const env = { ...process.env, HOME: home, DISPLAY: `:${Number(number)}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
	const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
	async function request(path, body, method = body ? "POST" : "GET") {
		const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
		const { value } = await response.json();
		if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
		return value;
	}
	const stop = () => [driver, display].forEach((child) => child.kill());
	process.on("exit", stop);
	await until(() => request("status").catch(() => null));
	const { sessionId } = await request("session", { capabilities: {} });
	const send = (path, ...rest) => request(`session/${sessionId}/${path}`, ...rest);
	return {
		async newPage({ viewport = { width: 1280, height: 720 } } = {}) {
			const page = pageOf(send);
			const toolbar = (await send("window/rect")).height - (await page.evaluate(() => innerHeight));
			await send("window/rect", { width: viewport.width, height: viewport.height + toolbar });
			return page;
		},
		close: () => request(`session/${sessionId}`, undefined, "DELETE").finally(stop),
	};
}

module.exports = { launchWebKit };
