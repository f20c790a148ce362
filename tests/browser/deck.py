"""Opening a lesson's slides, and measuring whether each one fits."""

from contextlib import contextmanager

from browser.driver import serving

CURRENT = ".slide:not([inert])"
READY = """() =>
    document.querySelector("#deck") && !document.querySelector("#running")
    && [...document.querySelectorAll(".output")].every(output =>
        !output.querySelector("script[type*=voila]") && output.offsetHeight > 0
        && !output.innerText.includes("Loading widget"))
    && [...document.querySelectorAll(".ll-explorer")].every(
        explorer => explorer.querySelector(".ll-picture[aria-label]"))
    && !document.querySelector(".ll-clicker .math:not(:has(mjx-container))")
    && [...document.querySelectorAll(".jp-MarkdownOutput")].every(
        prose => !/[$][^$]+[$]/.test(prose.textContent))
    && [...document.querySelectorAll(".widget-slider")].every(
        slider => slider.querySelector("[role=slider], .ui-slider-handle"))
    && [...document.images].every(image => image.complete)
    && document.fonts.status == "loaded"
"""
FAULTS = """slide => {
    const faults = [], scale = slide.getBoundingClientRect().width / 1280;
    const tall = slide.scrollHeight - slide.clientHeight;
    if (tall > 1) faults.push(`${tall} px too tall`);
    const frame = slide.getBoundingClientRect();
    const words = part => JSON.stringify(part.textContent.trim().slice(0, 40));
    let wide = 0;
    for (const part of slide.querySelectorAll("*")) {
        if (part.closest("mjx-assistive-mml, mjx-math *, svg *")) continue;
        if (!part.checkVisibility()) continue;
        const { right } = part.getBoundingClientRect();
        wide = Math.max(wide, (right - frame.right) / scale);
        const style = getComputedStyle(part);
        // The last pixel or two of a control are its padding, not its text.
        const across = part.scrollWidth > part.clientWidth + 2;
        const down = part.scrollHeight > part.clientHeight + 4;
        if (style.overflow != "visible" && part.clientWidth > 1 && (across || down))
            faults.push(`clipped: ${words(part)}`);
    }
    wide = Math.max(wide, slide.scrollWidth - slide.clientWidth);
    if (wide > 1) faults.push(`${Math.round(wide)} px too wide`);
    const errors = ".failure, mjx-merror, .jupyter-widgets-error-widget,"
        + " [data-mime-type$=stderr]";
    for (const error of slide.querySelectorAll(errors))
        faults.push(`error: ${error.textContent.trim().slice(0, 200)}`);
    if (/Error displaying widget/.test(slide.innerText)) faults.push("a dead widget");
    if (!slide.innerText.trim() && !slide.querySelector("img, canvas"))
        faults.push("empty");
    return [...new Set(faults)];
}"""
WITH_EACH_CHOICE = """slide => {
    const faultsOf = FAULTS, found = faultsOf(slide);
    slide.querySelectorAll("details").forEach((choice, i) => {
        choice.open = true;
        for (const fault of faultsOf(slide))
            if (!found.includes(fault))
                found.push(`${fault} with choice ${i + 1} open`);
        choice.open = false;
    });
    const title = slide.innerText.trim().split("\\n")[0].slice(0, 50);
    const number = parseInt(document.querySelector("#number").textContent);
    return found.map(fault => `slide ${number} (${title}): ${fault}`);
}""".replace("FAULTS", FAULTS)
# In one go, so that Chromium lays out each slide but neither paints nor visits it.
ON_EVERY_SLIDE = """() => {
    const faultsOf = WITH_EACH_CHOICE, found = [];
    const press = key =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key }));
    history.replaceState = () => {};
    press("Home");
    for (const step of document.querySelectorAll(".slide, .fragment")) {
        if (step.inert) throw new Error("Page Down did not reach the next step");
        const number = parseInt(document.querySelector("#number").textContent);
        if (number != found.length + 1) throw new Error(`Misnumbered: ${number}`);
        const slide = step.closest(".slide");
        if (!slide.querySelector(".fragment[inert]")) found.push(faultsOf(slide));
        press("PageDown");
    }
    delete history.replaceState;
    press("Home");
    return found;
}""".replace("WITH_EACH_CHOICE", WITH_EACH_CHOICE)


@contextmanager
def presenting(page, lesson):
    with serving("lecturelib", "present", lesson, "--no-browser") as address:
        page.goto(address)
        page.wait_for_function(READY, polling=200)
        yield address


def number(page):
    return page.evaluate("parseInt(document.querySelector('#number').textContent)")


def faults(page):
    """For each slide, what overflows, is clipped or failed, with any choice opened."""
    found = page.evaluate(ON_EVERY_SLIDE)
    assert len(found) == page.locator(".slide").count()
    return found
