// How much of the main text the person went through. A stretch that a jump passed over is left out.
const SLACK = 40; // pixels of overflow that are only margins
const AT_REST = 300; // ms without movement, after which the end of a jump counts as shown
const LANDING = 10000; // ms in which an untouched page may still be on its way to an anchor

// A track is what carries the text past the window: { element, axis, place() }.
// Its place is { at, size, length }: how far it has gone, how much of it shows, and its whole length, in pixels.
let depth = null;

// `isResumed` if the browser puts the page back where the person had left it.
function beginDepth(isResumed) {
  depth = { began: performance.now(), isResumed, text: null, track: null, shown: new WeakMap(), share: null };
  scrollingUntil = -Infinity;
  restingScene = null;
}

function scrollingTrack(element, axis) {
  const place = () => {
    const box = own(element);
    return { at: Math.abs(box[axis.position]), size: box[axis.size], length: box[axis.length] };
  };
  return { element, axis, place };
}

function letsScroll(element, axis) {
  const overflowOf = (each) => (each ? getComputedStyle(each)[axis.overflow] : "visible");
  if (element !== document.scrollingElement) {
    // The body hands its overflow to the window, unless the root has one of its own.
    const isHandedOn = element === document.body && overflowOf(document.documentElement) === "visible";
    return element !== document.documentElement && !isHandedOn && SCROLLABLE.test(overflowOf(element));
  }
  const overflow = [document.documentElement, document.body].map(overflowOf).find((each) => each !== "visible");
  return !/hidden|clip/.test(overflow);
}

const overflows = (element, axis) => own(element)[axis.length] > own(element)[axis.size] + SLACK;
const canScroll = (element, axis) => Boolean(element) && overflows(element, axis) && letsScroll(element, axis);

// Text runs sideways in vertical writing, and in columns. A wide table in a long page is neither.
function trackOf(element) {
  const { scrollWidth, clientWidth, scrollHeight } = own(element);
  const isWide = scrollWidth > 1.5 * clientWidth && scrollHeight < 1.5 * innerHeight;
  const axes = isWide || styleOfContent(element).writingMode !== "horizontal-tb" ? [ACROSS, DOWN] : [DOWN];
  const axis = axes.find((each) => canScroll(element, each));
  return axis && scrollingTrack(element, axis);
}

const inTheMiddle = () => ancestorsOf(elementAt(innerWidth / 2, innerHeight / 2));

// The page behind a dialog does not.
const mayCarryText = (element) => element && !(depth.text?.overlay && element === document.scrollingElement);

// Elements of the main text: one in the `middle`, the `first` and `last` of an article that other text follows,
// and the `overlay` that holds it, if any. They are given again whenever the page has changed.
function followDepth(text) {
  depth.text = text;
  restingScene ??= sceneNow();
  const boxes = [...ancestorsOf(text.middle), document.scrollingElement, ...inTheMiddle().filter(isLarge)];
  const [found, known] = [boxes.values().filter(mayCarryText).map(trackOf).find(Boolean), depth.track];
  // What the person has moved stays the track, though a dialog may lock it for a while.
  const holds = known && mayCarryText(known.element) && stretchesOf(known).isByThePerson && own(known.element).isConnected;
  if (!holds || (found && !(known.slides && own(known.element).contains(found.element)))) depth.track = found ?? null;
  if (depth.track && !restTimers.has(depth.track.element)) noteRest(depth.track);
  reportDepth();
}

// What was scrolled through while recording was off is no part of the view.
function restartDepth() {
  if (!depth?.text) return;
  Object.assign(depth, { shown: new WeakMap(), isResumed: false, wasScrolled: false, share: undefined });
  followDepth(depth.text);
}

function stretchesOf({ element, axis }) {
  if (!depth.shown.has(element)) depth.shown.set(element, new Map());
  const byAxis = depth.shown.get(element);
  if (!byAxis.has(axis)) byAxis.set(axis, { list: [], isByThePerson: false });
  return byAxis.get(axis);
}

// A gap of under half a screen is closed, since pictures that load late shift the text by as much.
function addStretch(track, from, to) {
  const [stretches, { size }] = [stretchesOf(track), track.place()];
  let [start, end] = [Math.min(from, to), Math.max(from, to) + size];
  const isApart = ([first, last]) => last < start - size / 2 || first > end + size / 2;
  const apart = stretches.list.filter(isApart);
  for (const [first, last] of stretches.list.filter((each) => !apart.includes(each))) {
    [start, end] = [Math.min(start, first), Math.max(end, last)];
  }
  stretches.list = [...apart, [start < size / 2 ? 0 : start, end]];
}

function noteRest(track) {
  const { at } = track.place();
  const isLanding = inputAt < depth.began && performance.now() - depth.began < LANDING;
  if (isLanding) stretchesOf(track).list = [];
  addStretch(track, isLanding && depth.isResumed ? 0 : at, at);
}

const restTimers = new WeakMap();

// The track has moved, and was at `from` before.
function noteTravel(track, from) {
  if (!depth) return;
  const { element } = track;
  if (isScrolling()) {
    addStretch(track, from, track.place().at);
    stretchesOf(track).isByThePerson = true;
    // Only by moving does a page that a script moves differ from one that is locked.
    const isOutermost = !depth.track || (track.slides && own(element).contains(depth.track.element));
    const isMain = track.slides || (track.axis === DOWN && isLarge(element) && mayCarryText(element));
    if (isOutermost && isMain) depth.track = track;
    if (element === depth.track?.element) reportDepth();
  } else if (element === depth.track?.element) {
    clearTimeout(restTimers.get(element));
    restTimers.set(element, setTimeout(() => {
      restTimers.delete(element);
      if (element === depth.track?.element) noteRest(depth.track);
      reportDepth();
    }, AT_REST));
  }
}

// Where the text lies along the track. Comments and footers come after it. A text that needs no scrolling says
// nothing of how far the person went, so then the whole track stands for it.
function extentOfText({ element, axis, slides }, { at, size, length }) {
  const { first, last } = depth.text;
  const isWithin = last && [first, last].every((each) => each !== element && ancestorsOf(each).includes(element));
  if (!isWithin || slides || axis !== DOWN || own(element).scrollTop < 0) return [0, length];
  const origin = (element === document.scrollingElement ? 0 : own(element).getBoundingClientRect().top) - at;
  const start = own(first).getBoundingClientRect().top - origin;
  const end = Math.min(length, own(last).getBoundingClientRect().bottom - origin);
  return end - start > size + SLACK ? [start > 1.5 * size ? start : 0, end] : [0, length];
}

function reportDepth() {
  const { text, track } = depth;
  // A page that is being taken down for the next route does not undo what was scrolled.
  const isScrolled = Boolean(track && stretchesOf(track).isByThePerson);
  if (!text || (depth.wasScrolled && !isScrolled)) return;
  depth.wasScrolled = isScrolled;
  let [share, further] = [null, false];
  if (track) {
    const place = track.place();
    const [[start, end], { list }] = [extentOfText(track, place), stretchesOf(track)];
    if (!list.length || place.length <= place.size + SLACK) return;
    const shown = list.reduce((sum, [first, last]) => sum + Math.max(0, Math.min(end, last) - Math.max(start, first)), 0);
    [share, further] = [Math.round((100 * shown) / (end - start)) / 100, place.at > 0];
  }
  if (share !== depth.share) report("depth", { share: (depth.share = share), further });
}

// The lowest point of the page that has been shown.
function seenTo() {
  const stretches = depth.track?.axis === DOWN ? stretchesOf(depth.track).list : [];
  return Math.max(innerHeight, ...stretches.map(([, end]) => end));
}
