// The library, in a Worker of its own.

import type { Fields, Jobs, Reply, Request } from "./jobs.ts";

declare const WORKER_SCRIPT: string;
declare const MODULE_BASE64: string;

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT]));
const compiled = WebAssembly.compile(
  Uint8Array.from(atob(MODULE_BASE64), (letter) => letter.charCodeAt(0)),
);

/** The library's message about a field. */
export class Refusal extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

/** The job was stopped, or a newer one has taken its place. */
export class Stopped extends Error {}

export class Library {
  #worker: Worker | undefined;
  #abandon: ((reason: Stopped) => void) | undefined;

  /** `onProgress` hears what share of a long job is done. */
  constructor(readonly onProgress?: (share: number) => void) {}

  /** Stops any job that is still running, and starts this one. */
  call<Job extends keyof Jobs>(
    job: Job,
    fields: Fields,
    bytes: Uint8Array = new Uint8Array(),
  ): Promise<Jobs[Job]> {
    this.stop();
    const worker = (this.#worker ??= new Worker(script));
    return new Promise((resolve, reject) => {
      this.#abandon = reject;
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("progress" in data) return this.onProgress?.(data.progress);
        this.#abandon = undefined;
        if ("value" in data) resolve(data.value as Jobs[Job]);
        else reject(new Refusal(data.refusal.field, data.refusal.message));
      };
      compiled.then(
        (module) =>
          worker.postMessage({ module, job, fields, bytes } satisfies Request),
        reject,
      );
    });
  }

  /** A Worker that is busy cannot be told anything, so it is ended. */
  stop(): void {
    if (!this.#abandon) return;
    this.#worker?.terminate();
    this.#abandon(new Stopped());
    this.#worker = this.#abandon = undefined;
  }
}
