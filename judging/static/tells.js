// The questions after a verdict: how sure, and what gave away each player that was called a bot.

export class Tells {
  #panel; #sliders;

  constructor(panel, player) {
    this.#panel = panel;
    this.#sliders = [...panel.querySelectorAll("[type=range]")];
    for (const slider of this.#sliders) {
      slider.addEventListener("input", () => {
        this.#mark(slider, slider.value);
        player.seek(Number(slider.value));
      });
      slider.closest(".moment").querySelector("button").addEventListener("click", () => {
        this.#mark(slider, null);
        slider.focus();
      });
    }
    // Every question is optional, so choosing an answer again takes it back.
    for (const radio of panel.querySelectorAll("[type=radio]")) {
      radio.addEventListener("click", () => this.#tick(radio, !radio.dataset.ticked));
      radio.addEventListener("keydown", (event) => event.key === " " && event.preventDefault());
      radio.addEventListener("keyup", (event) => {
        if (event.key !== " ") return;
        event.preventDefault();
        radio.click();
      });
    }
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  // `humans` holds the positions that the verdict calls human, or is null. It stays shut if there is nothing to ask,
  // but once it is open only "Next" closes it, so that a slip on a key sends nothing.
  open(ballot, humans, wasOpen = false) {
    for (const part of this.#panel.querySelectorAll("fieldset")) {
      const position = Number(part.dataset.position);
      const applies = humans && (!position || (position <= ballot.players && !humans.includes(position)));
      part.hidden = part.disabled = !applies;
    }
    for (const slider of this.#sliders) slider.max = ballot.seconds;
    if (wasOpen || this.#panel.querySelector("fieldset:not([hidden])")) this.#show(true);
    this.focus();
  }

  focus() {
    if (!this.isOpen) return;
    // The question, and not its first answer, which would look chosen.
    const first = this.#panel.querySelector("fieldset:not([hidden]), #send");
    first.focus({ preventScroll: true });
    first.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.#show(false);
    this.fill({});
  }

  // By name, for the questions that are not asked of this verdict too.
  get answers() {
    const given = [...this.#panel.querySelectorAll("input[name]")].filter((each) => each.type !== "radio" || each.checked);
    return Object.fromEntries(given.map((each) => [each.name, each.value]));
  }

  fill(answers) {
    for (const input of this.#panel.querySelectorAll("input")) {
      if (input.type === "range") this.#mark(input, answers[input.dataset.name] ?? null);
      else if (input.type === "radio") this.#tick(input, answers[input.name] === input.value);
      else input.value = answers[input.name] ?? "";
    }
  }

  #show(open) {
    this.#panel.hidden = !open;
    this.#panel.closest("form").classList.toggle("asking", open);
  }

  #tick(radio, ticked) {
    radio.checked = ticked;
    for (const each of this.#panel.querySelectorAll(`[name=${radio.name}]`)) each.dataset.ticked = each.checked ? "yes" : "";
  }

  // A slider that was never moved is no answer, and so has no name.
  #mark(slider, seconds) {
    const part = slider.closest(".moment");
    slider.value = seconds ?? 0;
    if (seconds === null) slider.removeAttribute("name");
    else slider.name = slider.dataset.name;
    part.querySelector("output").value = seconds === null ? "" : `${Number(seconds).toFixed(1)} s`;
    part.querySelector("button").hidden = seconds === null;
  }
}
