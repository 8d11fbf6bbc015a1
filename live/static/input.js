// Sends keys by their place on the keyboard, and pointer movement as degrees.

const DEGREES_A_COUNT = 0.15; // at the middle of the sensitivity slider, each step of which doubles it
const LOOK_EVERY = 8; // milliseconds; a fast mouse reports far more often than the server allows
const MAX_LOOK = 720;
const TAGS = { KeyE: "human", KeyQ: "bot" };

export class Input {
  #screen; #on; #locks;
  #active = false;
  #held = new Set();
  #unsent = 0;
  #timer = null;

  constructor(screen, slider, setup, handlers) {
    this.#screen = screen;
    this.#on = handlers;
    this.#locks = Boolean(setup.fieldOfView);
    const used = new Set(setup.lessons.flatMap((lesson) => lesson.inputs));
    const press = (event, code, down) => {
      if (!this.#active || !(used.has(code) || code in TAGS)) return;
      if (down && (event.ctrlKey || event.metaKey || event.altKey)) return;
      event.preventDefault();
      if (event.repeat && this.#held.has(code)) return;
      this.#held[down ? "add" : "delete"](code);
      if (code in TAGS) return down && handlers.tagged(TAGS[code]);
      handlers.send({ type: "key", code, down });
      handlers.used(code);
    };
    addEventListener("keydown", (event) => press(event, event.code, true));
    addEventListener("keyup", (event) => press(event, event.code, false));
    screen.addEventListener("mousedown", (event) => {
      if (this.#active) this.grab();
      press(event, `Mouse${event.button}`, true);
    });
    addEventListener("mouseup", (event) => press(event, `Mouse${event.button}`, false));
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

  #look(degrees) {
    const by = Math.max(-MAX_LOOK, Math.min(MAX_LOOK, this.#unsent + degrees)) - this.#unsent;
    if (!by) return;
    this.#unsent += by;
    this.#on.turned(by);
    this.#on.used("look");
    if (this.#timer === null) this.#flush();
  }

  #flush() {
    this.#timer = this.#unsent ? setTimeout(() => this.#flush(), LOOK_EVERY) : null;
    if (this.#unsent) this.#on.send({ type: "look", by: this.#unsent });
    this.#unsent = 0;
  }
}
