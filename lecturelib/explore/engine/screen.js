// The browser's half of an explorer: show each frame, and report drags.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 6; // pixels that an arrow key moves a handle

function render({ model, el }) {
  // Not an <img>: the browser would cache each decoded frame in 5 MB of new memory.
  const picture = document.createElement("canvas");
  picture.className = "ll-picture";
  picture.setAttribute("role", "img");
  [picture.width, picture.height] = model.get("size");
  const screen = picture.getContext("bitmaprenderer", { alpha: false });
  el.classList.add("ll-screen");
  el.append(picture);

  // The old frame stays up until the new one is decoded: no flicker.
  let received = 0;
  let shown = 0;
  async function showFrame() {
    const number = ++received;
    const alt = model.get("alt");
    const frame = await createImageBitmap(new Blob([model.get("jpeg")], { type: "image/jpeg" }));
    if (number < shown) return frame.close(); // a later frame was decoded first
    shown = number;
    [picture.width, picture.height] = [frame.width, frame.height];
    screen.transferFromImageBitmap(frame);
    picture.setAttribute("aria-label", alt);
    picture.dispatchEvent(new Event("load")); // as an <img> does; the slides listen
  }

  // One drag is in flight at a time and only the newest waits, so no lag builds up.
  let busy = false;
  const waiting = new Map();
  function sendNext() {
    const [drag] = waiting.values();
    busy = drag !== undefined;
    if (!busy) return placeHandles();
    waiting.delete(drag.index);
    model.send(drag);
  }

  const place = (handle, x, y) =>
    Object.assign(handle.style, { left: `${100 * x}%`, top: `${100 * y}%` });

  function moveTo(index, clientX, clientY) {
    const box = picture.getBoundingClientRect();
    const share = (offset, length) => Math.min(1, Math.max(0, offset / length));
    const x = share(clientX - box.left, box.width);
    const y = share(clientY - box.top, box.height);
    place(handles[index], x, y);
    waiting.set(index, { index, x, y });
    if (!busy) sendNext();
  }

  const handles = model.get("handles").map(([label], index) => {
    const handle = document.createElement("button");
    handle.className = "ll-handle";
    handle.title = handle.ariaLabel = `${label}: drag it, or use the arrow keys`;
    handle.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves its keys alone
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (handle.hasPointerCapture(event.pointerId)) moveTo(index, event.clientX, event.clientY);
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      const [dx, dy] = ARROWS[event.key];
      const { x, y, width, height } = handle.getBoundingClientRect();
      moveTo(index, x + width / 2 + NUDGE * dx, y + height / 2 + NUDGE * dy);
    };
    el.append(handle);
    return handle;
  });

  function placeHandles() {
    if (!busy) model.get("handles").forEach(([, x, y], index) => place(handles[index], x, y));
  }

  // ipywidgets gives a slider's knob no name for screen readers.
  function nameSliders() {
    for (const slider of el.closest(".ll-explorer")?.querySelectorAll(".widget-slider") ?? []) {
      const label = slider.querySelector("label").textContent;
      slider.querySelector("[role=slider]")?.setAttribute("aria-label", label);
    }
  }
  new ResizeObserver(nameSliders).observe(picture);

  model.on("change:jpeg", showFrame);
  model.on("change:handles", placeHandles);
  model.on("msg:custom", sendNext);
  showFrame();
  placeHandles();
}

export default { render };
