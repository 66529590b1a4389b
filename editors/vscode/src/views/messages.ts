// What passes between the extension and its webviews.

import type { Step, Trace } from "../protocol";

export type ObligationPage = { notice: string } | { step: Step; statement: string };

export interface TracePage {
  title: string;
  error: string | null;
  summary: string;
  isCurrent: boolean;
  trace: Trace;
}

/** Without a choice, the view asks for its page. It can only choose among what it was sent. */
export interface FromView {
  chosen?: number;
}
