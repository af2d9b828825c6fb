// Opens real reports in Chromium. LOCKSTEP and CHROMIUM can name the programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = resolve(process.env.LOCKSTEP ?? "../../build/bin/lockstep");
const root = mkdtempSync(join(tmpdir(), "lockstep-page-"));
let browser;

before(async () => {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
  });
});

after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/** Any error in the console, and any request, fails the test. */
function pageTest(name, body) {
  test(name, async () => {
    const cwd = mkdtempSync(join(root, "case-"));
    const lockstep = (...words) =>
      JSON.parse(execFileSync(program, [...words, "--json"], { cwd, maxBuffer: 1e8 }));
    const page = await browser.newPage();
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    await body({
      page,
      lockstep,
      sql: (statement) => lockstep("query", statement).map(Object.values),
      file(contents) {
        writeFileSync(join(cwd, "e.json"), JSON.stringify(contents));
        return "e.json";
      },
      async open(...runs) {
        await page.goto(pathToFileURL(join(cwd, lockstep("report", ...runs).file)).href);
        assert.deepEqual(faults, []);
      },
      plotted: (caption) =>
        page
          .locator("figure", { hasText: caption })
          .locator("canvas")
          .first()
          .evaluate((canvas) =>
            Chart.getChart(canvas).data.datasets.map(({ data }) =>
              data.map((point) => (typeof point === "number" ? point : [point.x, point.y])),
            ),
          ),
      sections: () => page.locator("section").evaluateAll((all) => all.map(({ id }) => id)),
    });
    assert.deepEqual(faults, []);
    await page.close();
  });
}

pageTest(
  "curves and histograms match SQL",
  async ({ page, lockstep, sql, open, plotted, sections }) => {
    lockstep("run", "ants", "--seed", "1");
    await open("last");
    assert.deepEqual(await sections(), ["runs", "metrics", "playback", "distributions"]);
    const metric = (name) => sql(`SELECT tick, value FROM metrics WHERE name = '${name}'`);
    assert.deepEqual(
      await plotted("ant.x: mean"),
      ["mean", "min", "max"].map((name) => metric(`ant.x.${name}`)),
    );
    await page.getByLabel("Statistic").selectOption("sd");
    assert.deepEqual(await plotted("ant.y.sd"), [metric("ant.y.sd")]);

    const [bars] = await plotted("positions.x at tick 100");
    const bins =
      sql(`SELECT min(CAST((x - low) / (high - low) * 24 AS INTEGER), 23), count(*) FROM samples_positions,
    (SELECT min(x) AS low, max(x) AS high FROM samples_positions WHERE tick = 100) WHERE tick = 100 GROUP BY 1`);
    assert.deepEqual(
      bars.flatMap((count, bin) => (count > 0 ? [[bin, count]] : [])),
      bins,
    );
    const command = (await page.locator(".command").textContent()).split(" ");
    assert.equal(
      lockstep(...command.slice(1)).fingerprint,
      sql("SELECT fingerprint FROM runs")[0][0],
    );
  },
);

pageTest(
  "the slider moves the agents to where SQL has them, by keyboard too",
  async ({ page, lockstep, sql, open }) => {
    lockstep(
      "run",
      "schelling",
      "--seed",
      "1",
      "-p",
      "size=10",
      "-p",
      "agents=60",
      "-p",
      "min_same=5",
    );
    await open("1");
    const painted = () =>
      page.locator(".stage").evaluate((canvas) => {
        const stage = new Stage(JSON.parse(document.getElementById("data").textContent).runs);
        const cells = [];
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
          willReadFrequently: true,
        });
        pen.drawImage(canvas, 0, 0);
        for (let x = 0; x < 10; ++x) {
          for (let y = 0; y < 10; ++y) {
            const [red, , , alpha] = pen.getImageData(
              2 * stage.left(x + 0.5),
              2 * stage.top(y + 0.5),
              1,
              1,
            ).data;
            if (alpha > 0) cells.push([x, y, red > 0 ? 1 : 0]);
          }
        }
        return cells;
      });
    const stored = (tick) =>
      sql(`SELECT x, y, "group" FROM samples_resident WHERE tick = ${tick} ORDER BY 1, 2`);
    assert.notDeepEqual(stored(0), stored(1));
    assert.deepEqual(await painted(), stored(20));
    for (const [key, tick] of [
      ["Home", 0],
      ["ArrowRight", 1],
    ]) {
      await page.getByLabel("Tick", { exact: true }).press(key);
      assert.equal(await page.locator("output").textContent(), `tick ${tick}`);
      assert.deepEqual(await painted(), stored(tick));
    }
    await page.getByRole("button", { name: "Play" }).press("Enter");
    await page.getByText("tick 3", { exact: true }).waitFor();
  },
);

pageTest("layers and types are shown, and can be chosen", async ({ page, lockstep, open }) => {
  lockstep("run", "wolf_sheep", "--seed", "1");
  await open("1");
  assert.match(await page.locator("#playback .legend").textContent(), /^sheepwolfregrowth: 020$/);
  await page.getByLabel("Colour by").selectOption("energy");
  await page.getByLabel("Patches").selectOption("(none)");
  assert.match(await page.locator("#playback .legend").textContent(), /^energy: [^a-z]+$/);
});

pageTest(
  "thinning is announced, and keeps a spike",
  async ({ page, lockstep, file, open, plotted }) => {
    const set = [
      { tick: 2503, agent: 1, field: "x", value: 1e4 },
      { tick: 2504, agent: 1, field: "x", value: 0 },
    ];
    lockstep(
      "run",
      file({ model: "ants", seed: 1, ticks: 5000, params: { ants: 2 }, set, watchers: ["stats"] }),
    );
    await open("1");
    const [, , highest] = await plotted("ant.x: mean");
    assert.ok(
      highest.length < 1000 && highest.some(([tick, value]) => tick === 2503 && value === 1e4),
    );
    assert.match(await page.locator("#metrics .note").textContent(), /thinned/);

    lockstep(
      "run",
      file({
        model: "ants",
        seed: 1,
        ticks: 30,
        params: { ants: 20000 },
        set: [{ ...set[0], tick: 30 }],
      }),
    );
    await open("2");
    assert.match(
      await page.locator("#playback").textContent(),
      /thinned to one in \d+ of up to 20000 agents/,
    );
    const { runs } = JSON.parse(await page.locator("#data").textContent());
    assert.ok(runs[0].playback.crowds[0].frames.at(-1).agents.some(([, x]) => x === 1e4));
  },
);

pageTest(
  "task agents are drawn, and their names stay text",
  async ({ page, lockstep, sql, file, open, sections }) => {
    const [name, skill] = ["</script><b id=x>", "<img src=x onerror=alert(1)>"];
    const agents = [
      { name, skills: { job: { stages: [[{ to: "saw", skill }]] } } },
      { name: "saw", skills: { [skill]: { duration: 3 } } },
    ];
    lockstep(
      "run",
      file({
        model: "tasks",
        label: "@script@ <!--",
        params: { agents, requests: [{ at: 0, to: name, skill: "job" }] },
      }),
    );
    await open("1");
    assert.deepEqual(await sections(), ["runs", "metrics", "timeline", "sequence", "traffic"]);
    assert.equal(await page.locator("b, img").count(), 0);
    assert.ok((await page.locator("#sequence").textContent()).includes(skill));
    assert.equal(
      await page.locator("#sequence .message").count(),
      sql("SELECT count(*) FROM messages")[0][0],
    );
    assert.deepEqual(await page.locator("#traffic td").allTextContents(), ["0", "1", "1", "2"]);
    const [[from], [to]] = sql("SELECT tick FROM task_states WHERE agent = 2");
    assert.equal(
      await page.locator("#timeline .busy").last().textContent(),
      `saw: busy from tick ${from} to ${to}`,
    );
  },
);

pageTest(
  "two runs are overlaid, with their divergence",
  async ({ page, lockstep, sql, file, open, plotted }) => {
    lockstep("run", "ants", "--seed", "1");
    lockstep(
      "run",
      file({ model: "ants", seed: 1, set: [{ tick: 37, agent: 12, field: "x", value: 5 }] }),
    );
    await open("1", "2");
    assert.match(
      await page.locator("#comparison").textContent(),
      /different from tick 37.*agent 12, field x/s,
    );
    assert.equal(await page.locator("output").textContent(), "tick 37");
    assert.deepEqual(
      (await plotted("ant.x.mean"))[1],
      sql("SELECT tick, value FROM metrics WHERE run = 2 AND name = 'ant.x.mean'"),
    );
  },
);

pageTest(
  "a sweep's bands are those of its summary",
  async ({ page, lockstep, sql, file, open, plotted }) => {
    const plan = { model: "wolf_sheep", seed: 1, ticks: 20, replicates: 4, watchers: [] };
    lockstep(
      "sweep",
      file({ ...plan, label: "grid", sweep: { regrowth: [5, 10, 20], sheep: [30, 60] } }),
    );
    await open("grid");
    const lines = await plotted("grass");
    sql(
      "SELECT params ->> 'regrowth', mean, low, high FROM sweep_summary WHERE params ->> 'sheep' = 30 ORDER BY 1",
    ).forEach(([x, ...values], arm) =>
      values.forEach((value, line) =>
        assert.ok(lines[line][arm][0] === x && Math.abs(lines[line][arm][1] - value) < 1e-4),
      ),
    );
    await page.getByRole("combobox", { name: "Against" }).selectOption("sheep");
    assert.equal((await plotted("grass")).length, 9);

    lockstep(
      "sweep",
      file({
        ...plan,
        label: "cube",
        sweep: { sheep_birth: { from: 0, to: 1 }, wolf_birth: { from: 0, to: 1 } },
        latin_hypercube: 15,
      }),
    );
    await open("cube");
    assert.equal((await plotted("grass"))[0].length, 15);
  },
);

pageTest(
  "every bundled model, and a run without watchers, makes a page",
  async ({ lockstep, open, sections }) => {
    for (const { name } of lockstep("models")) {
      lockstep("run", resolve(`../../tools/models/experiments/${name}.json`));
      await open("last");
      assert.ok((await sections()).length > 1, name);
    }
    lockstep("run", "ants", "--no-watch");
    await open("last");
    assert.deepEqual(await sections(), ["runs"]);
  },
);
