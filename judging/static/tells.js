// The questions after a verdict: the ratings of each player, how sure, and what gave away each that was called a bot.

const isAnswered = (question) => Boolean(question.querySelector(":checked") || question.querySelector("textarea")?.value.trim());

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
    // Choosing an optional answer again takes it back.
    for (const radio of panel.querySelectorAll("fieldset:not([data-required]) [type=radio]")) {
      radio.addEventListener("click", () => this.#tick(radio, !radio.dataset.ticked));
      radio.addEventListener("keydown", (event) => event.key === " " && event.preventDefault());
      radio.addEventListener("keyup", (event) => {
        if (event.key !== " ") return;
        event.preventDefault();
        radio.click();
      });
    }
    panel.addEventListener("input", ({ target }) => this.#complain(target.closest(".rating"), false));
    panel.closest("form").addEventListener("focusin", ({ target }) => {
      const part = target.closest(".rating, .verdicts");
      if (part) this.#giveDigits(part.matches(".rating") ? part : null);
    });
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  // `humans` holds the positions that the verdict calls human, or is null. It stays shut if there is nothing to ask,
  // but once it is open only "Next" closes it, so that a slip on a key sends nothing.
  open(ballot, verdict, humans, wasOpen = false) {
    const rates = verdict !== "broken" && !verdict.includes(":"); // after the colon stands the only rating
    for (const part of this.#panel.querySelectorAll("fieldset")) {
      const position = Number(part.dataset.position);
      const applies = part.matches(".rating") ? rates : position ? humans && !humans.includes(position) : humans || verdict.startsWith("rated");
      part.hidden = part.disabled = !applies || position > ballot.players;
    }
    for (const note of this.#panel.querySelectorAll("[data-about-ratings]")) note.hidden = !rates;
    this.#giveDigits(null);
    for (const slider of this.#sliders) slider.max = ballot.seconds;
    if (wasOpen || this.#panel.querySelector("fieldset:not([hidden])")) this.#show(true);
    this.focus();
  }

  // On the first question that needs an answer, or else on the first of all.
  focus() {
    if (this.isOpen) this.#goTo(this.#missing[0] ?? this.#stops[0]);
  }

  goOnFrom(question) {
    const stops = this.#stops;
    this.#goTo(stops[stops.indexOf(question) + 1]);
  }

  get isComplete() {
    return !this.#missing.length;
  }

  pointOutMissing() {
    for (const question of this.#missing) this.#complain(question, true);
    this.focus();
  }

  close() {
    this.#show(false);
    this.fill({});
    this.#giveDigits(null);
    for (const question of this.#panel.querySelectorAll(".rating")) this.#complain(question, false);
  }

  // By name, for the questions that are not asked of this verdict too.
  get answers() {
    const given = [...this.#panel.querySelectorAll("input[name], textarea")].filter((each) => each.type !== "radio" || each.checked);
    return Object.fromEntries(given.map((each) => [each.name, each.value]));
  }

  fill(answers) {
    for (const input of this.#panel.querySelectorAll("input, textarea")) {
      if (input.type === "range") this.#mark(input, answers[input.dataset.name] ?? null);
      else if (input.type === "radio") this.#tick(input, answers[input.name] === input.value);
      else input.value = answers[input.name] ?? "";
    }
  }

  get #stops() {
    return [...this.#panel.querySelectorAll("fieldset:not([hidden]), #send")];
  }

  get #missing() {
    return this.isOpen ? this.#stops.filter((each) => "required" in each.dataset && !isAnswered(each)) : [];
  }

  // The question, and not its first answer, which would look chosen.
  #goTo(stop) {
    (stop.querySelector("[data-required] textarea") ?? stop).focus({ preventScroll: true });
    stop.scrollIntoView({ block: "nearest" });
  }

  #complain(question, isMissing) {
    const error = question?.querySelector(".error");
    if (error) Object.assign(error, { hidden: !isMissing, textContent: isMissing ? error.dataset.text : "" });
  }

  // The digits work one rating question at a time, or else the verdicts, and are written only on what they work.
  #giveDigits(question) {
    for (const each of this.#panel.querySelectorAll(".rating")) each.classList.toggle("current", each === question);
    for (const control of this.#panel.closest("form").querySelectorAll("[data-digit]")) {
      if (control.closest(".rating") === question) control.setAttribute("aria-keyshortcuts", control.dataset.digit);
      else control.removeAttribute("aria-keyshortcuts");
    }
  }

  #show(open) {
    this.#panel.hidden = !open;
    this.#panel.closest("form").classList.toggle("asking", open);
  }

  #tick(radio, ticked) {
    radio.checked = ticked;
    for (const each of this.#panel.querySelectorAll(`[name="${radio.name}"]`)) each.dataset.ticked = each.checked ? "yes" : "";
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
