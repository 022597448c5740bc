// The browser sees the wheel and the keys. Only the page can tell whether they moved anything.
const SCROLLABLE = /auto|scroll|overlay/;
const DOWN = { position: "scrollTop", size: "clientHeight", length: "scrollHeight", overflow: "overflowY",
  start: "top", window: "innerHeight", pointer: "clientY" };
const ACROSS = { position: "scrollLeft", size: "clientWidth", length: "scrollWidth", overflow: "overflowX",
  start: "left", window: "innerWidth", pointer: "clientX" };
const FOLLOWS_INPUT = 1500; // ms in which movement is put down to the input before it
const positions = new WeakMap();
const movedItselfAt = new WeakMap();
const watchedRoots = new WeakSet();
let aimedAt = []; // the elements under the latest input, which alone can be moved by it
let clickedIn = []; // keys scroll what was last clicked, though it has no focus
let latestWheel = null;
let [inputAt, typedAt, scrollingUntil] = [-Infinity, -Infinity, -Infinity];
let isInputSideways = false;
let lastMove = { sign: 0, time: -Infinity };

const isEditable = (node) => own(node).isContentEditable
  || own(node).matches?.("textarea,select,input:not([type=checkbox],[type=button],[type=submit])");

// Whether the person is scrolling, as against a link, a search or a script moving the page.
const isScrolling = () => performance.now() < scrollingUntil || Boolean(press?.isHeld && press.scrolls);

function isLarge(element) {
  const { width, height } = own(element).getBoundingClientRect();
  return width > innerWidth / 3 && height > innerHeight / 2;
}

// The window takes its direction from the body.
const styleOfContent = (element) => getComputedStyle(element === document.scrollingElement ? document.body ?? element : element);

function runsLeft(element) {
  const { writingMode, direction } = styleOfContent(element);
  return writingMode === "horizontal-tb" ? direction === "rtl" : writingMode.endsWith("-rl");
}

function noteInput(event, { scrolls, isSideways = false }) {
  [inputAt, typedAt, isInputSideways] = [performance.now(), -Infinity, isSideways];
  scrollingUntil = scrolls ? inputAt + FOLLOWS_INPUT : -Infinity;
  aimedAt = event.composedPath();
  for (const node of aimedAt) {
    if (node instanceof ShadowRoot && !watchedRoots.has(node)) {
      watchedRoots.add(node); // scroll events do not leave a shadow root
      listen("scroll", noteScroll, node);
    }
  }
}

function canBeMovedByThePerson(element) {
  if (element === document.scrollingElement) {
    return isTop || aimedAt.length > 0 || document.documentElement.matches(":hover");
  }
  // A page of sections has its script scroll a locked box, which a slide show also does with no input.
  const isRestless = performance.now() - movedItselfAt.get(element) < WATCH_FOR.moving;
  const isLocked = !letsScroll(element, DOWN) && !letsScroll(element, ACROSS);
  if (isLocked && !isRestless && canSlide() && isLarge(element) && inTheMiddle().includes(element)) return true;
  if (!aimedAt.includes(element) && !own(element).matches(":hover") && !clickedIn.includes(element)) return false;
  const style = getComputedStyle(element);
  return SCROLLABLE.test(style.overflowX + style.overflowY) || Boolean(latestWheel?.defaultPrevented);
}

// `sign` is 1 for down or right.
function noteMovement(track, from, sign, isWithinReach) {
  const now = performance.now();
  if (followsPress(track)) pressScrolls();
  else if (!isWithinReach) sign = 0;
  if (!isScrolling() && !press?.isHeld) movedItselfAt.set(track.element, now);
  else if (sign && isScrolling()) scrollingUntil = Math.max(scrollingUntil, now + AT_REST); // momentum
  noteTravel(track, from);
  // Where text runs to the left, that is where Space and a wheel turned down lead.
  if (track.axis === ACROSS && !isInputSideways && runsLeft(track.element)) sign = -sign;
  const isRepeat = sign === lastMove.sign && now - lastMove.time < 50;
  if (sign && !isRepeat && now - typedAt > 500) {
    lastMove = { sign, time: now };
    report("moved", { sign });
  }
}

function noteScroll(event) {
  const element = event.target === document ? document.scrollingElement : event.target;
  if (!element) return;
  const before = positions.get(element) ?? { scrollTop: 0, scrollLeft: 0 };
  const { scrollTop, scrollLeft } = own(element);
  const after = { scrollTop, scrollLeft };
  positions.set(element, after);
  for (const axis of [DOWN, ACROSS]) {
    const [from, to] = [before[axis.position], after[axis.position]];
    if (to === from) continue;
    noteMovement(scrollingTrack(element, axis), Math.abs(from), Math.sign(to - from), canBeMovedByThePerson(element));
  }
}

listen("scroll", noteScroll);
listen("wheel", (event) => {
  latestWheel = event;
  noteInput(event, { scrolls: !event.ctrlKey, isSideways: event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY) });
});
listen("blur", ({ target }) => target === window && (scrollingUntil = -Infinity)); // to the address bar, or to Find
listen("touchmove", (event) => noteInput(event, { scrolls: true }));
listen("pointerdown", (event) => {
  noteInput(event, { scrolls: event.button === 1 }); // on Windows the middle button scrolls
  [clickedIn, lastMove.time] = [aimedAt, -Infinity];
});
listen("keydown", (event) => {
  const [{ key }, target] = [event, event.composedPath()[0]];
  const pagesPast = key.startsWith("Page") && target instanceof HTMLInputElement;
  const presses = key === " " && own(target).matches?.("button,summary,input,[role=button]");
  const types = (isEditable(target) && !pagesPast) || presses;
  const isCommand = /^(Enter|Tab|Control|Meta|Alt)$/.test(key) || ((event.ctrlKey || event.metaKey) && key.length === 1);
  noteInput(event, { scrolls: !types && !isCommand, isSideways: key === "ArrowLeft" || key === "ArrowRight" });
  if (!event.repeat) lastMove.time = -Infinity;
  if (types) typedAt = inputAt;
});
