// What pages keep in the browser. `area` is "sessionStorage", for this tab, or "localStorage", which outlives it.

// What `use` gives for that storage, or null where it is blocked or full.
export function stored(area, use) {
  try {
    return use(window[area]);
  } catch {
    return null;
  }
}

// What is kept of one ballot across a reload.
export class Memory {
  #area; #key;

  constructor(area, name) {
    this.#area = area;
    this.#key = `${name} ${location.pathname.split("/")[2]}`; // the study's slug
  }

  // Whichever ballot it is of.
  get last() {
    return stored(this.#area, (storage) => JSON.parse(storage.getItem(this.#key)));
  }

  read(code) {
    const { last } = this;
    return last?.code === code ? last : null;
  }

  // False if it could not be kept.
  write(saved) {
    return stored(this.#area, (storage) => storage.setItem(this.#key, JSON.stringify(saved))) !== null;
  }

  forget(code) {
    if (this.read(code)) window[this.#area].removeItem(this.#key);
  }
}
