// What the page keeps of one ballot across a reload. Where storage is blocked, nothing is kept.

export class Memory {
  #area; #key;

  // `area` is "sessionStorage", for this tab, or "localStorage", which outlives it.
  constructor(area, name) {
    this.#area = area;
    this.#key = `${name} ${location.pathname.split("/")[2]}`; // the study's slug
  }

  // Whichever ballot it is of.
  get last() {
    try {
      return JSON.parse(window[this.#area].getItem(this.#key));
    } catch {
      return null;
    }
  }

  read(code) {
    const { last } = this;
    return last?.code === code ? last : null;
  }

  // False if it could not be kept.
  write(saved) {
    try {
      window[this.#area].setItem(this.#key, JSON.stringify(saved));
      return true;
    } catch {
      return false;
    }
  }

  forget(code) {
    if (this.read(code)) window[this.#area].removeItem(this.#key);
  }
}
