// Whether sound or video is playing for the person.
const MEDIA_EVENTS = ["play", "playing", "pause", "ended", "waiting", "volumechange", "error"];
const playing = new Set();
const wanted = new WeakSet(); // started by the person, or heard by them
const watchedMedia = new WeakSet();

function setPlaying(media, on) {
  const before = playing.size > 0;
  if (on) playing.add(media);
  else playing.delete(media);
  if (before !== playing.size > 0) report("media", { frame: frameId, playing: !before });
}

// A player's own buttons mostly lie over it, so the press is matched by place.
const wasJustPressed = (media) =>
  Boolean(press) && performance.now() - press.down.timeStamp < 3000 && isNear(press.down, media.getBoundingClientRect());

function noteMedia(media, hasJustStarted) {
  const isSilent = media.muted || !media.volume;
  const isAskedFor = hasJustStarted && (media.autoplay ? wasJustPressed(media) : navigator.userActivation.isActive);
  if (isAskedFor || (!isSilent && !media.paused)) wanted.add(media);
  // Silent video that started by itself is a background or an advertisement, and would count a night as reading.
  const isDecoration = isSilent && !wanted.has(media);
  setPlaying(media, !media.paused && !media.ended && !media.error && media.readyState > 2 && !isDecoration);
  if (!watchedMedia.has(media)) {
    watchedMedia.add(media); // once taken out of the page, it tells only its own listeners that it stopped
    for (const type of ["pause", "emptied"]) media.addEventListener(type, () => media.paused && setPlaying(media, false));
  }
}

function listenForMedia(root) {
  const hear = ({ target, type }) => target instanceof HTMLMediaElement && noteMedia(target, type === "play");
  for (const type of MEDIA_EVENTS) listen(type, hear, root);
}

// Media events do not leave a shadow root, so components are searched for players after the person has pressed something.
const rootsWithMedia = new WeakSet();
const SEARCH_AFTER = [100, 2000]; // ms; some components make their player only when pressed
let searches = 0;

function adoptPlayers(root, pressedAt) {
  const players = root.querySelectorAll("video,audio");
  if (!players.length || rootsWithMedia.has(root)) return;
  rootsWithMedia.add(root);
  listenForMedia(root);
  for (const media of players) {
    const played = media.played.length ? media.played.end(0) - media.played.start(0) : 0;
    noteMedia(media, !media.paused && (1000 * played) / media.playbackRate <= performance.now() - pressedAt);
  }
}

function searchComponents(pressedAt, walkers = [document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT)]) {
  for (let steps = 0; walkers.length; steps++) {
    if (steps === 2000) return void setTimeout(searchComponents, 0, pressedAt, walkers);
    const element = walkers.at(-1).nextNode();
    const root = element && own(element).shadowRoot;
    if (!element) walkers.pop();
    if (!root) continue;
    adoptPlayers(root, pressedAt);
    walkers.push(document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT));
  }
  searches--;
}

function expectPlayers(event) {
  for (const node of event.composedPath()) if (node instanceof ShadowRoot) adoptPlayers(node, event.timeStamp);
  if (searches > SEARCH_AFTER.length) return;
  for (const wait of SEARCH_AFTER) {
    searches++;
    setTimeout(searchComponents, wait, event.timeStamp);
  }
}

listenForMedia(window);
listen("click", expectPlayers);
listen("keydown", (event) => [" ", "Enter", "k"].includes(event.key) && !isEditable(aimedAt[0]) && expectPlayers(event));
listen("pagehide", () => [...playing].forEach((media) => setPlaying(media, false)));
