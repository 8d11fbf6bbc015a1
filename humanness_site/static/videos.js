// Uploads each file by itself, keeps the table of videos fresh, and keeps unsaved labels over a reload.

import { stored } from "./memory.js";

const adding = document.querySelector("#adding");
const form = document.querySelector("#labelling");
const table = form.querySelector("tbody");
const [KEPT, REASON] = [`labels ${location.pathname}`, `labels ${location.pathname} reason`];
const kept = (use) => stored("sessionStorage", use);

// What was typed, by field, with the saved value that it replaces.
const typed = kept((storage) => JSON.parse(storage.getItem(KEPT))) ?? {};
const keep = () => kept((storage) => storage.setItem(KEPT, JSON.stringify(typed)));
const cells = [...table.querySelectorAll("[data-title] :is(input, select)")];

function savedValue(field) {
  const [code, column] = field.name.split("-");
  const seen = form.elements[`${code}-seen`];
  return seen && JSON.parse(seen.value)[column];
}

function note(field) {
  const saved = savedValue(field);
  if (field.classList.toggle("unsaved", saved !== field.value)) typed[field.name] = { saved, value: field.value };
  else delete typed[field.name];
}

// With the value that it was typed over, so that a save notices what someone else has changed since.
function restore(field) {
  const [earlier, [code, column]] = [typed[field.name], field.name.split("-")];
  if (!earlier || field.disabled || earlier.value === savedValue(field)) return;
  const seen = form.elements[`${code}-seen`];
  seen.value = JSON.stringify({ ...JSON.parse(seen.value), [column]: earlier.saved });
  field.value = earlier.value;
  if (field.closest(".more")) form.elements.more.checked = true;
  document.querySelector("#restored").hidden = false;
}

const everything = document.querySelector("#everything");
everything.hidden = false;
form.addEventListener("input", ({ target }) => {
  if (everything.contains(target)) for (const box of form.querySelectorAll("[name=selected]")) box.checked = target.checked;
  else if (target.name === "reason") kept((storage) => storage.setItem(REASON, target.value));
  else if (savedValue(target) !== undefined) note(target);
  keep();
});
document.querySelector("#restored button").addEventListener("click", () => {
  for (const field of table.querySelectorAll(".unsaved")) delete typed[field.name];
  keep();
  location.reload();
});

if ("refused" in form.dataset) history.replaceState(null, ""); // so that a reload does not send the form again
else if (document.querySelector(".notice.labelled")) kept((storage) => storage.removeItem(REASON));
else cells.forEach(restore);
cells.forEach(note);
keep();
if (form.elements.reason && table.querySelector(".unsaved")) form.elements.reason.value ||= kept((storage) => storage.getItem(REASON)) ?? "";

function renew(part, fresh) {
  if (part.innerHTML !== fresh.innerHTML && !part.contains(document.activeElement)) part.replaceChildren(...fresh.childNodes);
}

// A row's fields stay as they are, since someone may be typing in them.
let isStale = "busy" in document.querySelector("#progress").dataset;
async function refresh() {
  isStale = false;
  const address = new URL(location);
  address.searchParams.set("rows", "");
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const rows = [...page.querySelector("tbody").rows];
  for (const row of [...table.rows]) if (!page.getElementById(row.id)) row.remove();
  for (const fresh of rows) {
    const row = document.getElementById(fresh.id);
    if (row) renew(row.querySelector(".about"), fresh.querySelector(".about"));
    else table.append(fresh);
  }
  form.hidden = !rows.length;
  isStale ||= "busy" in page.querySelector("#progress").dataset;
  renew(document.querySelector("#progress"), page.querySelector("#progress"));
}

const CAUSES = {
  0: "The connection broke. Add it again.",
  401: "You have been signed out. Sign in, and add it again.",
  403: "This page has expired. Reload it, and add the file again.",
  408: "The upload stalled. Add it again.",
  413: "The file is larger than this site takes.",
  507: "The site has no room for it just now.",
};

// Gives the cause of its failure, if it fails.
function send(file, bar) {
  if (file.size > adding.dataset.largest) return "The limit is 8 GB a file. Shorten it, or import it with the command.";
  const body = new FormData();
  body.set("csrfmiddlewaretoken", adding.elements.csrfmiddlewaretoken.value);
  body.set("do", "upload");
  body.set("videos", file);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // `fetch` does not say how much has been sent
    request.open("POST", location.pathname);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => {
      const status = request.status === 200 ? 401 : request.status; // we were led to the sign-in page
      resolve(request.response?.error ?? CAUSES[status] ?? `The site could not take it (error ${status}). Add it again.`);
    };
    request.send(body);
  });
}

const element = (name, properties) => Object.assign(document.createElement(name), properties);
let queue = Promise.resolve();
let unsent = 0;

function add(name, upload) {
  const [item, bar] = [element("li"), element("progress", { value: 0, className: "whole" })];
  bar.setAttribute("aria-label", `Upload of ${name}`);
  item.append(element("span", { textContent: name }), bar);
  Object.assign(document.querySelector("#uploads"), { hidden: false }).append(item);
  unsent += 1;
  queue = queue.then(async () => {
    const cause = await upload(bar);
    bar.replaceWith(element("span", { textContent: cause || "Uploaded", className: cause ? "error" : "quiet" }));
    unsent -= 1;
    isStale = true;
  });
}

const addFile = (file) => add(file.name, (bar) => send(file, bar));

if (adding) {
  adding.elements.videos.addEventListener("change", ({ target }) => {
    [...target.files].forEach(addFile);
    target.value = "";
  });
  const isOurs = (event) => event.dataTransfer.types.includes("Files") && !event.target.matches?.("[name=file]");
  addEventListener("dragover", (event) => isOurs(event) && (event.preventDefault(), document.body.classList.add("dropping")));
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!isOurs(event)) return;
    event.preventDefault();
    for (const item of [...event.dataTransfer.items].filter(({ kind }) => kind === "file")) {
      const entry = item.webkitGetAsEntry();
      if (entry?.isDirectory) add(entry.name, () => "This is a folder. Drop the videos that are in it.");
      else addFile(item.getAsFile());
    }
  });
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());
  // Leaving the page would end the uploads, so a form waits for them.
  addEventListener("submit", async (event) => {
    if (!unsent) return;
    event.preventDefault();
    const waiting = element("p", { className: "notice", textContent: "This is sent as soon as the uploads have ended." });
    waiting.setAttribute("role", "status");
    event.submitter?.parentElement.after(waiting);
    while (unsent) await queue;
    event.submitter?.click();
  });
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  if (isStale && !document.hidden) await refresh().catch(() => (isStale = true));
}
