// Sends keys by their place on the keyboard, and the pointer: as degrees where it turns the view, else as a place.

const DEGREES_A_COUNT = 0.15; // at the middle of the sensitivity slider, each step of which doubles it
const LOOK_EVERY = 8; // milliseconds; a fast mouse reports far more often than the server allows
const POINT_EVERY = 25;
const MAX_LOOK = 720;

export class Input {
  #screen; #canvas; #on; #locks;
  #active = false;
  #held = new Set();
  #unsent = 0;
  #timer = null;
  #place = null; // of the pointer, while it is unsent

  constructor(screen, canvas, slider, setup, handlers) {
    this.#screen = screen;
    this.#canvas = canvas;
    this.#on = handlers;
    this.#locks = Boolean(setup.fieldOfView);
    const used = new Set(setup.lessons.flatMap((lesson) => lesson.inputs));
    const tags = setup.tags ? { [`Key${setup.tags.human}`]: "human", [`Key${setup.tags.bot}`]: "bot" } : {};
    const isFree = (key) => !used.has(`${key}Left`) && !used.has(`${key}Right`);
    const shortcuts = ["metaKey", isFree("Control") && "ctrlKey", isFree("Alt") && "altKey"].filter(Boolean); // the browser's
    const press = (event, code, down) => {
      if (!this.#active || !(used.has(code) || code in tags)) return;
      if (down && event.target.closest?.("#stopping")) return; // its buttons need Space
      if (down && shortcuts.some((flag) => event[flag])) return;
      event.preventDefault();
      if (event.repeat && this.#held.has(code)) return;
      this.#held[down ? "add" : "delete"](code);
      if (code in tags) return down && handlers.tagged(tags[code]);
      if (event instanceof MouseEvent) this.#point(event, true);
      handlers.send({ type: "key", code, down });
    };
    addEventListener("keydown", (event) => press(event, event.code, true));
    addEventListener("keyup", (event) => press(event, event.code, false));
    screen.addEventListener("mousedown", (event) => {
      if (this.#active) this.grab();
      press(event, `Mouse${event.button}`, true);
    });
    addEventListener("mouseup", (event) => this.#held.has(`Mouse${event.button}`) && press(event, `Mouse${event.button}`, false));
    addEventListener("mousemove", (event) => this.#point(event, false));
    screen.addEventListener("contextmenu", (event) => this.#active && event.preventDefault());
    addEventListener("blur", () => {
      this.#held.clear();
      if (this.#active) handlers.send({ type: "release" });
    });
    if (!slider) return;
    addEventListener("mousemove", (event) => {
      if (this.#active && document.pointerLockElement) this.#look(event.movementX * DEGREES_A_COUNT * 2 ** slider.value);
    });
    try {
      slider.value = localStorage.getItem("sensitivity") ?? 0;
      slider.addEventListener("change", () => localStorage.setItem("sensitivity", slider.value));
    } catch {
      // Storage is blocked: the setting lasts for this match.
    }
  }

  setActive(active) {
    this.#active = active;
    this.#unsent = 0;
    this.#held.clear();
  }

  grab() {
    // A browser refuses for a moment after Esc. The next click tries again.
    if (this.#locks && !document.pointerLockElement) this.#screen.requestPointerLock?.()?.catch(() => {});
  }

  #point(event, atOnce) {
    if (!this.#active || this.#locks) return;
    // The picture keeps its shape, in the middle of a box that may not.
    const box = this.#canvas.getBoundingClientRect();
    const { width, height } = this.#canvas;
    const scale = Math.min(box.width / width, box.height / height);
    const within = (offset, size) => Math.round(Math.max(0, Math.min(size - 1, size / 2 + offset / scale)));
    if (!this.#place && !atOnce) setTimeout(() => this.#sendPlace(), POINT_EVERY);
    this.#place = { x: within(event.clientX - box.x - box.width / 2, width), y: within(event.clientY - box.y - box.height / 2, height) };
    if (atOnce) this.#sendPlace();
  }

  #sendPlace() {
    if (this.#place) this.#on.send({ type: "point", ...this.#place });
    this.#place = null;
  }

  #look(degrees) {
    const by = Math.max(-MAX_LOOK, Math.min(MAX_LOOK, this.#unsent + degrees)) - this.#unsent;
    if (!by) return;
    this.#unsent += by;
    this.#on.turned(by);
    if (this.#timer === null) this.#flush();
  }

  #flush() {
    this.#timer = this.#unsent ? setTimeout(() => this.#flush(), LOOK_EVERY) : null;
    if (this.#unsent) this.#on.send({ type: "look", by: this.#unsent });
    this.#unsent = 0;
  }
}
