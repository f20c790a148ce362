const deck = document.querySelector("#deck");
for (const slide of deck.querySelectorAll(".slide:not(:has(.cell))")) slide.remove();
const slides = [...deck.querySelectorAll(".slide")];
// One press moves one step: to a slide, or to the next fragment on it.
const steps = [...deck.querySelectorAll(".slide, .fragment")];
let step = 0;

function show(wanted) {
  step = Math.max(0, Math.min(wanted, steps.length - 1));
  const current = steps[step].closest(".slide");
  steps.forEach((part, i) => (part.inert = i > step || !current.contains(part)));
  const number = slides.indexOf(current) + 1;
  deck.querySelector("#number").textContent = `${number} / ${slides.length}`;
  history.replaceState(null, "", `${location.pathname}#${number}`);
  grow(current);
}

function showAddressedSlide() {
  show(steps.indexOf(slides[location.hash.slice(1) - 1]));
}

// The picture, or else the type, grows into a slide's spare room. Nothing ever shrinks.
function grow(slide) {
  const [what, most] = slide.querySelector("img, canvas") ? ["--picture", 134] : ["--type", 130];
  const closed = [...slide.querySelectorAll("details:not([open])")];
  const fits = () =>
    slide.scrollHeight <= slide.clientHeight &&
    [...slide.querySelectorAll(".cell, pre")].every((e) => e.scrollWidth <= e.clientWidth);
  function fitsWhenOpen(choice) {
    choice.open = true;
    const result = fits();
    choice.open = false;
    return result;
  }
  slide.style = "";
  for (let percent = most; percent >= 100; percent -= 2) {
    slide.style.setProperty(what, percent / 100);
    if (fits() && closed.every(fitsWhenOpen)) break;
  }
}

// Voilà would ask for widgets while they still load, and ipywidgets then loses them
// for good if loading ends just as its two seconds of patience do. So we ask afterwards.
async function showWidgets() {
  while (!window.jupyterapp?.widgetManager?.restoredStatus) {
    await new Promise((resume) => setTimeout(resume, 50));
  }
  const { rendermime } = window.jupyterapp.widgetManager;
  for (const script of deck.querySelectorAll("script.widget")) {
    const view = rendermime.createRenderer("application/vnd.jupyter.widget-view+json");
    view.addClass("jp-OutputArea-output");
    view.constructor.attach(view, script.parentElement);
    view.renderModel(JSON.parse(script.text));
  }
}

function fitScreen() {
  deck.style.transform = `scale(${Math.min(innerWidth / 1280, innerHeight / 720)})`;
}

// A control keeps the arrow keys only if it was reached by Tab, or is being typed in.
// Page Up and Page Down, which a presenter's remote sends, always turn the slide.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  tabbed ||= event.key === "Tab";
  const typing = event.target.matches("textarea, [type=text], [type=number], [contenteditable]");
  const inControl = typing || (tabbed && event.target.closest(".slide:not([inert]) .output"));
  const moves = { PageDown: 1, PageUp: -1 };
  if (!inControl) {
    Object.assign(moves, { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 });
    Object.assign(moves, { Home: -Infinity, End: Infinity });
    if (event.key === "f") document.documentElement.requestFullscreen();
  }
  if (event.key in moves) {
    event.preventDefault();
    event.stopPropagation();
    show(step + moves[event.key]);
  }
}, true);

// One explanation at a time, so that a clicker stays on its slide.
deck.addEventListener("toggle", ({ target }) => {
  if (!target.open) return;
  for (const other of target.closest(".slide").querySelectorAll("details[open]")) {
    other.open = other.contains(target) || target.contains(other);
  }
}, true);

deck.querySelector("#back").onclick = () => show(step - 1);
deck.querySelector("#forward").onclick = () => show(step + 1);
// Outputs arrive after the page does, and a picture's height is known once it loads.
deck.addEventListener("load", ({ target }) => {
  const slide = target.closest(".slide");
  if (!target.dataset.seen && !slide.inert) grow(slide);
  target.dataset.seen = true;
}, true);
document.fonts.addEventListener("loadingdone", () => show(step));
addEventListener("resize", fitScreen);
addEventListener("hashchange", showAddressedSlide);
fitScreen();
showAddressedSlide();
showWidgets();
// Voilà calls this once its own script has started.
window.cellLoaded = true;
window.voila_finish = () => document.querySelector("#running").remove();
if (window.themeLoaded) window.voila_finish();
