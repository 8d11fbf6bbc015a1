// Keeps a half-answered form in the browser until the server has it, through a reload, another tab or a dead network.
// A page with `data-forget-answers` only clears what is left of that study.
// Where storage is blocked or full, answers last as long as the page.

import { stored } from "./memory.js";

const PATIENCE = 10000; // milliseconds for the server to answer

function forget(study, except) {
  stored("localStorage", (storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(`answers ${study} `) && key !== except) storage.removeItem(key);
  });
}

const keyOf = ({ elements: { step } }) => `answers ${step.dataset.study} ${step.dataset.participant} ${step.value}`;

function keep(form) {
  const [step, key] = [form.elements.step, keyOf(form)];
  const fields = [...form.querySelectorAll("input[type=radio], textarea, select")];
  const part = (field) => (field.type === "radio" ? "checked" : "value");
  const restore = () => {
    const values = stored("localStorage", (storage) => JSON.parse(storage.getItem(key)));
    if (values?.length === fields.length) fields.forEach((field, index) => (field[part(field)] = values[index]));
  };
  forget(step.dataset.study, key);
  restore();
  addEventListener("storage", (event) => event.key === key && restore());
  form.addEventListener("input", () => {
    stored("localStorage", (storage) => storage.setItem(key, JSON.stringify(fields.map((field) => field[part(field)]))));
  });
}

// A form that is sent in the usual way, while the network is down, gives way to the browser's error page.
function sendSafely(form) {
  const [button, unsent] = [form.querySelector("button.primary"), document.getElementById("unsent")];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = unsent.hidden = true;
    const patience = new AbortController();
    setTimeout(() => patience.abort(), PATIENCE);
    const request = { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual", signal: patience.signal };
    const response = await fetch(location.pathname, request).catch(() => null);
    if (response?.type === "opaqueredirect") {
      stored("localStorage", (storage) => storage.removeItem(keyOf(form)));
      return location.replace(location.pathname);
    }
    if (response && response.status < 500) return form.submit(); // nothing was stored, and its page says why
    button.disabled = unsent.hidden = false;
  });
  addEventListener("pageshow", () => (button.disabled = false));
}

const form = document.getElementById("answers");
if (form) {
  keep(form);
  sendSafely(form);
} else forget(document.querySelector("[data-forget-answers]").dataset.forgetAnswers);
