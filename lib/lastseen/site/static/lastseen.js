// Adapts every page to narrow screens and to paper, and completes its typesetting.
(() => {
  // Marks the edges at which a scroll container hides content. lastseen.css draws the sign.
  const SCROLL_CONTAINERS =
    "div.math, pre, .pst-scrollable-table-container, .cell_output > .output, section > .claim";
  const markOverflow = (containers) => {
    // All reads precede all writes, so that the page is laid out once.
    const edges = containers.map(({ scrollLeft, scrollWidth, clientWidth }) =>
      [scrollLeft > 1 && "left", scrollWidth - clientWidth - scrollLeft > 1 && "right"]
        .filter(Boolean)
        .join(" "),
    );
    containers.forEach((container, index) => {
      if (edges[index]) {
        container.dataset.overflow = edges[index];
        container.tabIndex = 0;
      } else if ("overflow" in container.dataset) {
        delete container.dataset.overflow;
        container.tabIndex = -1;
      }
    });
  };
  const article = document.querySelector("article");
  const containers = [...article.querySelectorAll(SCROLL_CONTAINERS)];
  // The sign changes its container's layout, so measuring with it could turn it on and off for ever.
  const remarkOverflow = () => {
    // Measuring a container whose layout the browser has skipped would force that layout.
    const rendered = containers.filter((container) =>
      container.checkVisibility({ contentVisibilityAuto: true }),
    );
    for (const container of rendered) container.dataset.overflow &&= "";
    markOverflow(rendered);
  };
  let frameRequest;
  const scheduleRemark = () => {
    cancelAnimationFrame(frameRequest);
    frameRequest = requestAnimationFrame(remarkOverflow);
  };
  // Typesetting, unfolding, loading a font and rotating the screen all resize something.
  const observer = new ResizeObserver(scheduleRemark);
  for (const container of containers) {
    observer.observe(container);
    container.addEventListener("scroll", () => markOverflow([container]), { passive: true });
  }
  document.fonts.addEventListener("loadingdone", remarkOverflow);
  article.addEventListener("contentvisibilityautostatechange", scheduleRemark, { capture: true });

  // A link within the page would otherwise leave its drawer open over the destination.
  document.addEventListener("click", ({ target }) => target.closest("a")?.closest("dialog")?.close());

  // MathJax typesets the visible formulas first. Screen readers and anchors need the others too.
  const TYPESET_DELAY_MILLISECONDS = 1000;
  const typesetRemainingFormulas = async () => {
    const reference = [...article.querySelectorAll("h2, p, dt, .claim")].find(
      (element) => element.getBoundingClientRect().top > 0,
    );
    const getTop = () => reference?.getBoundingClientRect().top ?? 0;
    const initialTop = getTop();
    await MathJax.startup.document.lazyTypesetAll();
    // Not every browser keeps the reader's position when the content above it grows.
    const shift = getTop() - initialTop;
    if (scrollY > 0 && Math.abs(shift) > 1) scrollBy({ top: shift, behavior: "instant" });
    remarkOverflow();
  };
  addEventListener("load", async () => {
    if (!window.MathJax) return;
    await MathJax.startup.promise;
    setTimeout(typesetRemainingFormulas, TYPESET_DELAY_MILLISECONDS);
  });

  // Paper gets the light theme and open folds.
  let screenState;
  const setPrintMode = (isPrinting) => {
    if (isPrinting === Boolean(screenState)) return;
    const { dataset } = document.documentElement;
    const { theme, folds } = screenState ?? {
      theme: dataset.theme,
      folds: article.querySelectorAll("details:not([open])"),
    };
    dataset.theme = isPrinting ? "light" : theme;
    for (const fold of folds) fold.open = isPrinting;
    screenState = isPrinting ? { theme, folds } : undefined;
  };
  addEventListener("beforeprint", () => setPrintMode(true));
  addEventListener("afterprint", () => setPrintMode(false));
  const printQuery = matchMedia("print");
  printQuery.addEventListener("change", () => setPrintMode(printQuery.matches));
  setPrintMode(printQuery.matches);
})();
