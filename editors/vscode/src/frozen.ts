// Asks `tlacert check --frozen` whether a folder's archive is current.

import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";

import { reason } from "./notices";
import type { Program } from "./program";

export interface Standing {
  /** `failing`: every certificate is current, and not all that they show is `ok`. */
  kind: "current" | "failing" | "stale" | "absent" | "checking" | "unknown";
  details: string[];
}

/** The part of `--format json` that is read here. */
interface Report {
  verdict: string;
  diagnostics: { severity: string; message: string }[];
}

export async function standingOf(
  program: Program,
  options: { folder: string; archive: string; seconds: number },
  signal: AbortSignal,
): Promise<Standing> {
  // One worker leaves the other cores to the steps that are being typed.
  const flags = [`--archive=${options.archive}`, `--time=${options.seconds}`, "--workers=1"];
  const { command, args } = program.command("check", "--frozen", "--format=json", ...flags);
  try {
    const output = await new Promise<string>((resolve, reject) => {
      const child = spawn(command, args, {
        cwd: options.folder,
        signal,
        stdio: ["ignore", "pipe", "ignore"],
      });
      child.on("error", reject);
      text(child.stdout).then(resolve, reject);
    });
    const { verdict, diagnostics } = JSON.parse(output) as Report;
    const errors = diagnostics.filter((it) => it.severity === "error").map((it) => it.message);
    if (verdict === "ok") return { kind: "current", details: [] };
    if (verdict === "rejected") return { kind: "stale", details: errors };
    const isUnchecked = ["limit", "io", "usage", "invalid"].includes(verdict);
    const details = [`The verdict is ${verdict}.`, ...errors];
    return { kind: isUnchecked ? "unknown" : "failing", details };
  } catch (error) {
    return { kind: "unknown", details: [reason(error)] };
  }
}
