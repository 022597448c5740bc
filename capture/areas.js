// The elements that a study names by selector: where they are, and when they are in view, pointed at and clicked.
function watchAreas(areas) {
  const EVERY = 200; // ms
  const MOST_ITEMS = 100; // of one area on one page
  const MOST_MOVES = 20; // of one element, which may be animated
  const MOST_REPORTS = 5000; // in one view
  let [items, watched, reports] = [new Map(), null, 0];
  let pointedAt = [];

  function update(item, changes) {
    const state = { ...item.state, ...changes };
    if (state.width === undefined || JSON.stringify(state) === JSON.stringify(item.state)) return;
    item.state = state;
    const isEnding = changes.in_view === false || changes.hovered === false;
    if (++reports <= MOST_REPORTS || (isEnding && !item.isOver)) {
      item.isOver = reports > MOST_REPORTS;
      report("area", item.isOver ? { ...state, in_view: false, hovered: false } : state);
    }
  }

  // The observer knows what scrolling boxes cut off, and forces no layout.
  const observer = new IntersectionObserver((entries) => {
    const [seen, scrolled] = [new Map(entries.map((entry) => [entry.target, entry])), `${scrollX} ${scrollY}`];
    for (const item of items.values()) {
      if (!seen.has(item.element)) continue;
      const { boundingClientRect: box, intersectionRect: shown, intersectionRatio: share } = seen.get(item.element);
      const [left, top, width, height] = [box.left + scrollX, box.top + scrollY, box.width, box.height].map(Math.round);
      const place = { left, top, width, height };
      const differs = Object.keys(place).some((name) => !(Math.abs(place[name] - item.last?.place[name]) <= 1));
      // A fixed element seems to move whenever the page is scrolled.
      const hasMoved = !item.last || (differs && item.last.scrolled === scrolled && item.moves++ < MOST_MOVES);
      item.last = { place, scrolled };
      update(item, {
        ...(hasMoved ? place : {}),
        in_view: shown.width * shown.height > 0 && (share >= 0.5 || shown.height >= innerHeight / 2),
        hovered: pointedAt.includes(item.element),
      });
    }
  });

  function shownElements(selector) {
    try {
      return [...document.querySelectorAll(selector)]
        .filter((element) => own(element).checkVisibility({ visibilityProperty: true })).slice(0, MOST_ITEMS);
    } catch {
      return []; // `study check` knows a few selectors that the engine does not
    }
  }

  function look() {
    if (watched !== documentId) [items, watched, reports] = [new Map(), documentId, 0];
    observer.disconnect();
    const gone = new Set(items.values());
    for (const [name, selector] of areas) {
      shownElements(selector).forEach((element, index) => {
        const key = `${name} ${index}`;
        if (!items.has(key)) items.set(key, { state: { name, item: index + 1 }, moves: 0 });
        items.get(key).element = element;
        gone.delete(items.get(key));
        observer.observe(element);
      });
    }
    for (const item of gone) {
      item.element = null;
      update(item, { in_view: false, hovered: false });
    }
  }

  function notePointer(path) {
    pointedAt = path;
    if (watched !== documentId) return;
    for (const item of items.values()) update(item, { hovered: path.includes(item.element) });
  }

  function noteClick(event) {
    if (watched !== documentId || event.button > 1) return;
    const path = event.composedPath();
    for (const { element, state } of items.values()) {
      if (path.includes(element)) report("area-click", { name: state.name, item: state.item });
    }
  }

  listen("pointerover", (event) => event.pointerType === "touch" || notePointer(event.composedPath()));
  listen("pointerout", (event) => event.relatedTarget || notePointer([]));
  let clickedAt = -1; // a label hands its click on to its field, with the same time
  for (const type of ["click", "auxclick"]) {
    listen(type, (event) => event.timeStamp === clickedAt || ((clickedAt = event.timeStamp), noteClick(event)));
  }
  listen("pagehide", () => items.forEach((item) => update(item, { in_view: false, hovered: false })));
  listen("DOMContentLoaded", look);
  setInterval(() => document.hidden || look(), EVERY);
}

if (isTop && AREAS.length) watchAreas(AREAS);
