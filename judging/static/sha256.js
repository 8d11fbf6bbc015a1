// SHA-256, as FIPS 180-4 defines it. Browsers have their own, but withhold it from a site without HTTPS, and it
// cannot take a download piece by piece.

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
// The first 32 bits after the point. In whole numbers, since browsers may round `Math.cbrt` as they like.
function rootBits(prime, degree) {
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= BigInt(prime) << (32n * degree)) root |= bit;
  return Number(BigInt.asIntN(32, root));
}
const START = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootBits(prime, 2n));
const ROUNDS = Int32Array.from(PRIMES, (prime) => rootBits(prime, 3n));
const words = new Int32Array(64);
const turn = (word, by) => (word >>> by) | (word << (32 - by));

function mix(state, view, at) {
  for (let n = 0; n < 16; n++) words[n] = view.getInt32(at + 4 * n);
  for (let n = 16; n < 64; n++) {
    const far = words[n - 15], near = words[n - 2];
    words[n] = words[n - 16] + (turn(far, 7) ^ turn(far, 18) ^ (far >>> 3)) + words[n - 7] + (turn(near, 17) ^ turn(near, 19) ^ (near >>> 10));
  }
  let a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
  for (let n = 0; n < 64; n++) {
    const first = (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[n] + words[n]) | 0;
    const second = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g; g = f; f = e; e = (d + first) | 0;
    d = c; c = b; b = a; a = (first + second) | 0;
  }
  state[0] += a; state[1] += b; state[2] += c; state[3] += d;
  state[4] += e; state[5] += f; state[6] += g; state[7] += h;
}

export class Sha256 {
  #state = START.slice();
  #rest = new Uint8Array(); // less than a block
  #length = 0;

  add(bytes) {
    const all = new Uint8Array(this.#rest.length + bytes.length);
    all.set(this.#rest);
    all.set(bytes, this.#rest.length);
    const view = new DataView(all.buffer);
    let at = 0;
    for (; at + 64 <= all.length; at += 64) mix(this.#state, view, at);
    this.#rest = all.slice(at);
    this.#length += bytes.length;
    return this;
  }

  // In hexadecimal. Nothing can be added afterwards.
  finish() {
    const padding = new Uint8Array((this.#rest.length < 56 ? 64 : 128) - this.#rest.length);
    padding[0] = 0x80;
    new DataView(padding.buffer).setBigUint64(padding.length - 8, 8n * BigInt(this.#length));
    this.add(padding);
    return [...this.#state].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
  }
}
