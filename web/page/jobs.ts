// The jobs that the library does for the page; see web/wasm/lib.rs.

/** Each outcome with its count. An outcome may come more than once. */
export type Counts = [number, number][];

export interface Turn {
  number: number;
  score: number;
  rolls: { value: number; face: number; total: number }[];
}
export interface Finding {
  verdict: string;
  meaning: string;
  causes: { kind: string; message: string }[];
  notes: string[];
  diff: string[];
}
export interface Plan {
  target: number;
  chunk: number;
  width: number;
  kernel: string;
}
export interface Bar {
  outcome: number;
  estimate: number;
  low: number;
  high: number;
  exact: number;
}
export interface Point {
  turns: number;
  error: number;
  typical: number;
}
export interface Report {
  title: string;
  bars: Bar[];
  /** Each begins with its heading. */
  columns: string[][];
  conclusions: string[];
  followed: number;
  point: Point;
  rate: string;
  command: string;
  csv: string;
}

/** What each job answers. */
export interface Jobs {
  table: { prompts: string; table: string; command: string };
  turn: Turn;
  check: Finding;
  examples: Record<string, string>;
  prepare: Plan;
  play: Counts;
  report: Report;
  sequence: { text: string };
  game: { replies: string[]; balance: number; isOver: boolean };
}

export type Fields = Record<string, string | number | Counts>;

export interface Request {
  module: WebAssembly.Module;
  job: keyof Jobs;
  fields: Fields;
  bytes: Uint8Array;
}

export type Reply =
  | { progress: number }
  | { value: unknown }
  | { refusal: { field: string; message: string } };
