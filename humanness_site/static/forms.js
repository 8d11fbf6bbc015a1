// The console's forms: fields that depend on others, lists that grow, local times, and what was typed but not saved.
// That is kept for this tab until the server says that it has it. Where storage is blocked, it lasts as long as the page.

import { stored } from "./memory.js";

const kept = (use) => stored("sessionStorage", use);
const all = (part, selector) => [...part.querySelectorAll(selector)];

// "NAME=A|B" or "NAME!=A|B". One on a field that is not there holds.
function holds(form, condition) {
  const [, name, not, values] = condition.match(/^(.*?)(!?)=(.*)$/);
  const control = form.elements.namedItem(name);
  return !control || values.split("|").includes(control.type === "checkbox" ? `${control.checked}` : control.value) === !not;
}

function showWhatApplies(form) {
  for (const field of all(form, "[data-when]")) field.hidden = !field.dataset.when.split(" ").every((each) => holds(form, each));
  for (const part of all(form, ".setting.as-group, .rare").reverse()) {
    part.hidden = all(part.querySelector(":scope > fieldset") ?? part, ":scope > .members > *, :scope > .rare").every((each) => each.hidden);
  }
  for (const link of all(document, ".settings > nav a")) link.hidden = document.getElementById(link.hash.slice(1)).hidden;
}

function addRow(rows, name) {
  rows.insertAdjacentHTML("beforeend", rows.nextElementSibling.innerHTML.replaceAll(`${rows.dataset.rows}.NEW`, name));
  return rows.lastElementChild;
}

const localTime = (time) => new Date(time - time.getTimezoneOffset() * 60000).toISOString().slice(0, 16);

function showTimes(form) {
  for (const field of all(form, ".as-moment")) {
    const [shown, sent] = all(field, "input");
    shown.value = Date.parse(sent.value) ? localTime(new Date(sent.value)) : "";
    field.querySelector("[data-zone]").textContent = `In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
  }
}

function withOffset(local) {
  const time = new Date(local);
  if (Number.isNaN(time.getTime())) return "";
  const east = -Math.round(time.getTimezoneOffset());
  return `${localTime(time)}:00${east < 0 ? "-" : "+"}${new Date(Math.abs(east) * 60000).toISOString().slice(11, 16)}`;
}

const isTyped = (name, value) => name !== "csrfmiddlewaretoken" && typeof value === "string";
const typedIn = (form) => `${new URLSearchParams([...new FormData(form)].filter((entry) => isTyped(...entry)))}`;

function restore(form, typed) {
  for (const rows of all(form, "[data-rows]")) {
    rows.replaceChildren();
    for (const name of typed.getAll(rows.dataset.rows)) addRow(rows, name);
  }
  for (const control of all(form, "input[name]:not([data-row], [type=file]), select, textarea")) {
    const before = [control.checked, control.value];
    if (control.type === "checkbox") control.checked = typed.getAll(control.name).includes(control.value);
    else if (typed.has(control.name)) control.value = typed.get(control.name);
    if (before[0] !== control.checked || before[1] !== control.value) unfold(control);
  }
  for (const notice of all(form, "[data-restored]")) notice.hidden = false;
}

function unfold(part) {
  for (let fold = part.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function watch(form) {
  const key = `typed ${form.dataset.draft}`;
  const refused = form.querySelector("[data-refused]");
  const saved = refused ? null : typedIn(form);
  const changed = () => {
    showWhatApplies(form);
    kept((storage) => (typedIn(form) === saved ? storage.removeItem(key) : storage.setItem(key, typedIn(form))));
  };
  const earlier = kept((storage) => storage.getItem(key));
  if (refused) {
    history.replaceState(null, ""); // so that a reload does not send the form again
    refused.focus();
  } else if (earlier && earlier !== saved) restore(form, new URLSearchParams(earlier));
  changed();
  for (const notice of all(form, "[data-since]")) notice.dataset.refresh = `?since=${form.elements.version.value}&study_id=${form.elements.study_id.value}`;

  form.addEventListener("input", ({ target }) => {
    if (target.type === "datetime-local") target.nextElementSibling.value = withOffset(target.value);
    changed();
  });
  form.addEventListener("submit", () => kept((storage) => storage.setItem("sent", key)));
  form.addEventListener("click", ({ target }) => {
    if (target.matches("[data-discard]")) {
      kept((storage) => storage.removeItem(key));
      return location.reload();
    }
    if (target.matches("[data-add]")) {
      const rows = target.parentElement.querySelector("[data-rows]");
      const row = addRow(rows, `${rows.dataset.rows}.${Math.random().toString(36).slice(2)}`);
      row.querySelector("input:not([type=hidden]), textarea").focus();
    } else if (target.matches("[data-remove]")) {
      target.closest("[data-rows]").parentElement.querySelector(":scope > [data-add]").focus();
      target.closest(".one").remove();
    } else return;
    changed();
  });
}

if (document.querySelector(".notice.saved")) kept((storage) => storage.removeItem(storage.getItem("sent")));
all(document, "form[data-draft]").forEach(watch);
for (const form of document.forms) {
  showWhatApplies(form);
  showTimes(form);
}
