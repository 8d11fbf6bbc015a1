// Fetches a ballot's videos whole, and computes from them the proof that its verdict must carry. See `judging.proof`.
import { Sha256 } from "./sha256.js";

const SILENCE_LIMIT = 20000; // milliseconds without a byte, after which a download is given up
const SLICE = 256 * 1024; // bytes that are hashed at a time, so that a slow phone can draw frames in between

export const addresses = ({ video, second }) => (second ? [video, second] : [video]);

export class Download {
  blobs = null;
  proof = "";
  #ballot; #done; #silence;
  #stop = new AbortController();

  // With `afresh`, it passes over the browser's cache.
  constructor(ballot, afresh = false) {
    this.#ballot = ballot;
    this.code = ballot.code;
    this.cache = afresh ? "reload" : "default";
  }

  // Begins, unless it has begun, and gives the proof in the end. That is empty if a video did not arrive.
  run() {
    return (this.#done ??= this.#fetchAll());
  }

  abort() {
    this.#stop.abort();
  }

  async #fetchAll() {
    try {
      this.#expectBytes();
      const videos = await Promise.all(addresses(this.#ballot).map((address) => this.#fetch(address)));
      this.blobs = videos.map(({ blob }) => blob);
      const text = [this.code, ...videos.map(({ digest }) => digest)].join(" ");
      this.proof = new Sha256().add(new TextEncoder().encode(text)).finish();
    } catch {
      this.abort();
    }
    clearTimeout(this.#silence);
    return this.proof;
  }

  async #fetch(address) {
    const response = await fetch(address, { signal: this.#stop.signal, cache: this.cache, priority: "low" });
    if (!response.ok) throw new Error(response.status);
    const [reader, hash, parts] = [response.body.getReader(), new Sha256(), []];
    for (let part; (part = (await reader.read()).value); ) {
      parts.push(part);
      for (let at = 0; at < part.length; at += SLICE) {
        if (at) await new Promise((resolve) => setTimeout(resolve));
        this.#expectBytes();
        hash.add(part.subarray(at, at + SLICE));
      }
    }
    return { blob: new Blob(parts, { type: "video/mp4" }), digest: hash.finish() };
  }

  #expectBytes() {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.abort(), SILENCE_LIMIT);
  }
}
