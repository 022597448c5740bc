// Whether the window shows the view's own page, so that the browser may take its thumbnail.
const COVER_CHECK = 500; // ms
const MOST_COVER_CHECKS = 1200;
const LEAST_SHOWN = 0.4; // of the window, for an article that shares its document

// What lies over the page and may be dismissed, such as a cookie dialog, its backdrop or its bar.
function coversOfPage() {
  const found = new Set();
  const floats = (element) => getComputedStyle(element).position === "fixed" || own(element).matches(DIALOG);
  for (const y of [0.05, 0.3, 0.5, 0.7, 0.85, 0.96]) {
    for (const x of [0.1, 0.5, 0.88]) found.add(ancestorsOf(elementAt(x * innerWidth, y * innerHeight)).find(floats));
  }
  // A site's header may slide away on scrolling, when the picture from the top is the better one.
  const isHeader = (element) => own(element).getBoundingClientRect().bottom < innerHeight / 4 && !/cookie|consent/i.test(own(element).textContent);
  return [...found].filter((each) => each && !isHeader(each));
}

let coverWatch = 0;

// It is looked at now and then, since a dialog can go by a style, an animation, or a click in a frame of its own.
function watchCovers(covers) {
  const covered = view;
  const isGone = (element) => !isInSight(element) || !shareOfWindow(element);
  let [wasGone, checks] = [false, 0];
  clearInterval(coverWatch);
  if (!covers.length) return;
  coverWatch = setInterval(() => {
    if (document.hidden) return;
    if (covered !== view || wasGone || ++checks > MOST_COVER_CHECKS) clearInterval(coverWatch);
    if (covered === view && wasGone) report("uncovered"); // one turn later, when the backdrop has faded too
    wasGone = covers.some(isGone);
  }, COVER_CHECK);
}

// From where to where, in shares of the window's height, or null while too little of the article is in it.
function bandOfArticle() {
  if (!view.article?.isConnected) return [0, 1];
  const { top, bottom, height } = own(view.article).getBoundingClientRect();
  if (!height || shareOfWindow(view.article) < Math.min(LEAST_SHOWN, (0.9 * height) / innerHeight)) return null;
  return [Math.max(0, top / innerHeight), Math.min(1, bottom / innerHeight)];
}

// What is on the screen, or null while that may still be the page or the route before, or already the next.
function drawn(needsText, hasFrames) {
  const asked = view;
  const band = bandOfArticle();
  if (document.hidden || mayBeNext() || !band || !performance.getEntriesByType("paint").length) return "null";
  if (hasFrames && !asked.isDrawn) {
    requestAnimationFrame(() => requestAnimationFrame(() => (asked.isDrawn = true)));
    return "null";
  }
  asked.isDrawn = false;
  const covers = coversOfPage();
  watchCovers(covers);
  const text = needsText ? textOnScreen(document).join(" ").slice(0, 50000).toWellFormed() : "";
  // The choices made in a dialog that has closed are not in the picture.
  const fields = filledFields().filter((field) => !own(field).matches(CHOICE) || own(field.parentElement)?.checkVisibility() !== false);
  return JSON.stringify({ document: documentId, text, fields: fields.map(isMarkedSearch), band, is_covered: covers.length > 0 });
}
