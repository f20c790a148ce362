"""Opening a lesson's slides, and measuring whether each one fits."""

from contextlib import contextmanager

from browser.driver import serving

CURRENT = ".slide:not([inert])"
READY = """() =>
    document.querySelector("#deck") && !document.querySelector("#running")
    && [...document.querySelectorAll(".output")].every(output =>
        !output.querySelector("script[type*=voila]") && output.offsetHeight > 0
        && !output.innerText.includes("Loading widget"))
    && [...document.querySelectorAll(".ll-explorer")].every(e => e.querySelector("img"))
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
    if (!slide.innerText.trim() && !slide.querySelector("img")) faults.push("empty");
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


@contextmanager
def presenting(page, lesson):
    with serving("lecturelib", "present", lesson, "--no-browser") as address:
        page.goto(address)
        page.wait_for_function(READY, polling=200)
        yield address


def number(page):
    return page.evaluate("parseInt(document.querySelector('#number').textContent)")


def each_slide(page):
    """Page through the deck, pausing on each slide once its fragments are out."""
    for count in range(1, page.locator(".slide").count() + 1):
        assert number(page) == count
        while page.evaluate(f"!!document.querySelector('{CURRENT} .fragment[inert]')"):
            page.keyboard.press("PageDown")
        yield count
        page.keyboard.press("PageDown")


def faults(page):
    """What overflows, is clipped or failed here, also with each choice opened."""
    return page.evaluate(f"({WITH_EACH_CHOICE})(document.querySelector('{CURRENT}'))")
