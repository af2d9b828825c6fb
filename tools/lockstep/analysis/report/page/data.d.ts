// What the `report` command puts into the page.

declare const Chart: typeof import("chart.js").Chart;
type Dataset = import("chart.js").ChartDataset<"line", { x: number; y: number | null }[]>;

type Value = number | string | null;

/** Says where data was thinned. */
interface Noted {
  notes: string[];
}

interface Facts {
  name: string;
  label: string;
  model: string;
  status: string;
  ticks: number;
  command?: string;
  facts: [string, string][];
  params: [string, string][];
}

interface Curve {
  name: string;
  points: [tick: number, value: number | null][];
}

/** Each agent is the values of `fields`, which start with its id, x and y. */
interface Crowd {
  name: string;
  fields: string[];
  types: Record<string, number[]>;
  frames: { tick: number; agents: Value[][] }[];
}

/** The values come row by row, one for each square of `block` by `block` patches. */
interface Layer {
  name: string;
  width: number;
  height: number;
  block: number;
  frames: { tick: number; values: Value[] }[];
}

interface NamedAgent {
  id: number;
  label: string;
}

interface Message {
  sent: number;
  delivered: number | null;
  from: number;
  to: number | null;
  subject: string;
  kind: string;
  fate: string;
  payload: string;
}

interface Run extends Facts {
  metrics: Noted & { curves: Curve[] };
  playback: Noted & { crowds: Crowd[]; layers: Layer[] };
  sequence: Noted & { agents: NamedAgent[]; messages: Message[] };
  traffic: Noted & { roles: string[]; counts: number[][] };
  timeline: Noted & {
    agents: NamedAgent[];
    changes: [tick: number, agent: number, state: string][];
    end: number;
  };
}

/** Of texts, with `labels`, or of numbers, with bins of `width` from `start`. */
interface Distribution {
  name: string;
  labels?: string[];
  start: number;
  width: number;
  whole: boolean;
  runs: { run: number; tick: number; counts: number[] }[];
}

interface Estimate {
  name: string;
  mean: number | null;
  low: number | null;
  high: number | null;
}
interface Arm {
  runs: number;
  absent: string;
  build: string;
  values: unknown[];
  metrics: Estimate[];
}
interface Sweep extends Noted {
  name: string;
  first: Facts;
  params: string[];
  arms: Arm[];
}
interface Comparison {
  text: string;
  tick: number | null;
  agent: number | null;
}

interface ReportData {
  runs: Run[];
  sweeps: Sweep[];
  distributions: Distribution[];
  comparison?: Comparison;
}
