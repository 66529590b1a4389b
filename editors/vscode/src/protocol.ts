// What the server says beyond the standard protocol. docs/editor.md describes it.

import type { Command, Location, Range } from "vscode-languageclient";

/** From the best to the worst. */
export const STATUSES = ["proved", "omitted", "missing", "pending", "progress", "failed"] as const;
export type Status = (typeof STATUSES)[number];

export interface ProofSteps {
  uri: string;
  version: number;
  busy: boolean;
  steps: { status: Status; range: Range }[];
}

export interface Obligation {
  /** An `aux` obligation shows that a cited formula is true. */
  role: "main" | "aux";
  status: Status;
  normalized: string;
  results: { reason: string | null }[];
}

export interface Step {
  kind: "module" | "struct" | "leaf" | "omitted";
  status: Status;
  location: Location | null;
  obligations: Obligation[];
  sub_count: Record<Status, number>;
  commands: Command[];
}

export interface Model {
  module: string;
  config: string;
  variant: number;
  /** What tlacert.toml changes in the configuration, such as `N = 3`. */
  settings: string;
}

export interface Outcome {
  passes: boolean;
  /** Whether the model's files are still as they were when it started. */
  isCurrent: boolean;
  summary: string;
  report: string;
  error: string | null;
  location: Location | null;
  trace: Trace | null;
}

export interface Trace {
  states: State[];
  loopsTo: number | null;
}

export interface State {
  action: string | null;
  location: Location | null;
  variables: Value[];
}

export interface Value {
  key: string | null;
  text: string;
  change: "changed" | "added" | "removed" | null;
  children: Value[];
}

export interface Evaluation {
  value: string;
  /** The configuration that gave the constants their values. */
  config: string | null;
}
