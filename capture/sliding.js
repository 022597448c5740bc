// A page that does not scroll may slide its text past the window, or lay one section over another. Neither raises
// an event, so the page is looked at for a while after each input.
const LOOK_EVERY = 100; // ms
const WATCH_FOR = { still: 1000, moving: 4000 }; // ms after the latest input

let restingScene = null; // as it was when nothing was known to be moving it
let slideWatch = null;

const canSlide = () => (isTop || depth?.text) && !canScroll(document.scrollingElement, DOWN);

// Within its parent, so that what is only carried along has not moved.
function offsetOf(element, axis) {
  const parent = own(parentOf(element));
  const origin = parent ? parent.getBoundingClientRect()[axis.start] - parent[axis.position] : 0;
  return own(element).getBoundingClientRect()[axis.start] - origin;
}

function slidingTrack(element, axis) {
  const place = () => {
    const box = own(element).getBoundingClientRect();
    const at = axis === ACROSS && runsLeft(element) ? box.right - innerWidth : -box[axis.start];
    return { at: Math.max(0, at), size: window[axis.window], length: own(element)[axis.length] };
  };
  return { element, axis, place, slides: true };
}

const sheetsBeside = (sheet) => [...own(own(sheet).parentNode).children].filter((each) => own(each).tagName === own(sheet).tagName);

function pileTrack(sheet) {
  const sheets = sheetsBeside(sheet);
  const place = () => ({ at: sheets.indexOf(sheet) * innerHeight, size: innerHeight, length: sheets.length * innerHeight });
  return { element: parentOf(sheet), axis: DOWN, place, slides: true };
}

// The large elements around the text, outermost first: those that could slide, and those that could be a sheet.
function sceneNow() {
  if (!canSlide()) return null;
  const middle = inTheMiddle();
  const large = [...new Set([...middle.toReversed(), ...ancestorsOf(depth?.text?.middle).reverse()])].filter(isLarge);
  const tracks = large.flatMap((element) => [DOWN, ACROSS].map((axis) => slidingTrack(element, axis)))
    .map((track) => ({ track, ...track.place(), offset: offsetOf(track.element, track.axis) }))
    .filter(({ size, length }) => length > size + SLACK);
  const floats = (element) => /absolute|fixed/.test(getComputedStyle(element).position);
  return { tracks, sheets: middle.filter((element) => isLarge(element) && floats(element)) };
}

// What has moved by `least` pixels or more: { track, from, sign }.
function slideSince({ tracks, sheets }, least) {
  for (const { track, at, offset } of tracks) {
    const distance = own(track.element).isConnected ? offset - offsetOf(track.element, track.axis) : 0;
    if (Math.abs(distance) >= least) return { track, from: at, sign: Math.sign(distance) };
  }
  const middle = sheets.length ? inTheMiddle() : [];
  for (const sheet of sheets.filter((each) => own(each).isConnected && !middle.includes(each))) {
    const pile = sheetsBeside(sheet);
    const front = pile.find((each) => middle.includes(each) && isLarge(each));
    // Sheets of one pile are styled alike, which a dialog beside the page is not.
    if (!front || own(front).classList[0] !== own(sheet).classList[0]) continue;
    const [from, to] = [pile.indexOf(sheet), pile.indexOf(front)];
    return { track: pileTrack(front), from: from * innerHeight, sign: Math.sign(to - from) };
  }
  return null;
}

function lookForSlide() {
  const slide = slideSince(slideWatch.scene, 1);
  if (slide && slide.track.element !== slideWatch.restless) {
    noteMovement(slide.track, slide.from, slide.sign, true);
  }
  const scene = slide ? sceneNow() : slideWatch.scene;
  if (scene && (press?.isHeld || performance.now() - inputAt < WATCH_FOR[slide ? "moving" : "still"])) {
    slideWatch.scene = scene;
    setTimeout(lookForSlide, LOOK_EVERY);
  } else {
    [slideWatch, restingScene] = [null, sceneNow()];
  }
}

function watchForSlide() {
  const scene = slideWatch ? null : sceneNow();
  if (!scene) return;
  // A slide show that runs by itself has moved since the last input.
  slideWatch = { scene, restless: restingScene && slideSince(restingScene, 10)?.track.element };
  setTimeout(lookForSlide, LOOK_EVERY);
}

for (const type of ["wheel", "keydown", "touchmove", "pointerdown"]) listen(type, watchForSlide);
for (const type of ["resize", "hashchange"]) listen(type, () => (restingScene = null));
