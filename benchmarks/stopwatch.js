// Runs inside the page. Times an input to the last frame that it causes, for either app.
() => {
  const watch = { start: 0, painted: 0, touched: 0, pictures: 0, blank: 0, frames: 0 };
  window.watch = watch;
  const PICTURES = ".pe-chart, .stPlotlyChart";
  const afterPaint = () =>
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => (watch.painted = performance.now());
      port2.postMessage(0);
    });
  // An <image> shows its new cells only once they have loaded.
  document.addEventListener("load", (event) => event.target.localName === "image" && afterPaint(), true);
  const observer = new MutationObserver((changes) => {
    const elements = changes.map(({ target }) => (target.closest ? target : target.parentElement));
    const shown = elements.some((element) =>
      element?.closest(".main-svg, .pe-slot-scene, .st-key-scene :is(.stMarkdown, .stHtml)"),
    );
    if (!shown) return;
    watch.touched = performance.now();
    afterPaint();
  });
  // Watching slows the page, so it begins with the first input to be timed. A drag has none.
  function start(event) {
    Object.assign(watch, { start: event.timeStamp, painted: 0 });
    const everything = { subtree: true, childList: true, characterData: true, attributes: true };
    observer.observe(document.querySelector(".stMain"), everything);
  }
  for (const type of ["keydown", "pointerup"]) addEventListener(type, start, true);

  // For drags: count the frames in which an answer has changed a picture, and those with an empty
  // picture. Handles move by themselves, with no answer from the server, so they do not count.
  let last;
  window.countFrames = () => {
    const pictures = [...document.querySelectorAll(PICTURES)];
    const marks = pictures.map((picture) => [
      ...picture.querySelectorAll("canvas, image, .js-line, .js-fill, .point, .shapelayer path"),
    ]);
    const now = marks
      .flat()
      .map(
        (mark) =>
          mark.dataset.paints ?? mark.getAttribute("href") ?? mark.getAttribute("d") + mark.getAttribute("transform"),
      )
      .join();
    watch.frames++;
    watch.blank += !marks.length || marks.some((found) => !found.length);
    if (last !== undefined && now !== last)
      Object.assign(watch, { pictures: watch.pictures + 1, changed: performance.now() });
    last = now;
    requestAnimationFrame(countFrames);
  };
};
