// Which page the top document shows, where its address alone does not say.
const GIST = { passages: 24, nodes: 4000, shortest: 30 };
const ARTICLE = "article,[role=article]";

const isRoute = (fragment) => /^#[/!]/.test(fragment);
const lettersOf = (text) => text.slice(0, 500).toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const shownHeadings = () => [...document.querySelectorAll("h1,h2,h3")].slice(0, 300).filter((each) => each.checkVisibility());

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// Docsify and its like spell a section as a route's parameter: #/guide?id=installing
function namesSection(parameter) {
  const name = decoded(parameter.slice(parameter.indexOf("=") + 1));
  const heading = /\D/.test(name) ? document.getElementById(name) : null;
  if (!(heading instanceof HTMLHeadingElement)) return false;
  return heading.localName !== "h1" || [...heading.querySelectorAll("a")].some((link) => link.href.endsWith(parameter));
}

function routeOf(fragment) {
  const [route, query = ""] = `#${fragment.split("#")[1]}`.split(/\?(.*)/);
  const kept = query.split("&").filter((parameter) => parameter && !namesSection(parameter));
  return kept.length ? `${route}?${kept.join("&")}` : route.replace(/^#!?\/?$/, "");
}

function isAnchor(fragment) {
  const name = CSS.escape(decoded(fragment.slice(1)));
  const selfLink = `:is(h1,h2,h3) a[href="${CSS.escape(fragment)}"]`;
  return Boolean(document.querySelector(`[id="${name}"],a[name="${name}"],[id$="-${name}"],${selfLink}`));
}

// The heading of the article that a wiki's #Title has brought. Since the page itself must show these words, a key that
// a site keeps in the fragment is never taken for one. `before` are the headings of the view so far, if it was seen.
function wikiHeading(fragment, before, isWiki) {
  const name = lettersOf(decoded(fragment.split(":")[0])); // after a colon, TiddlyWiki lists what else is open
  const headings = name && !isRoute(fragment) ? shownHeadings() : [];
  const heading = headings.find((each) => lettersOf(each.textContent) === name);
  if (!heading) return null;
  const isFirst = heading === headings.find((each) => each.localName === heading.localName && each.className === heading.className);
  if (isAnchor(fragment)) {
    const isReplaced = before?.length && !before.includes(heading) && before.some((each) => !each.checkVisibility());
    return isReplaced && isFirst && lettersOf(document.title).includes(name) ? heading : null;
  }
  return isWiki || (before ? !before.includes(heading) : isFirst || fragment.includes(":")) ? heading : null;
}

// The articles of a page that strings several together, each at least most of a window high.
function articlesInRow() {
  const isTall = (element) => own(element).getBoundingClientRect().height > 0.6 * innerHeight;
  const marked = [...document.querySelectorAll(ARTICLE)].slice(0, 200).filter(isTall);
  const outermost = marked.filter((each) => !marked.some((other) => other !== each && own(other).contains(each)));
  if (outermost.length > 1) return outermost;
  const headlines = shownHeadings().filter((each) => each.localName === "h1");
  const holdsOne = (element) => headlines.filter((each) => own(element).contains(each)).length === 1;
  return headlines.length > 1 ? headlines.map((each) => ancestorsOf(each).findLast(holdsOne)).filter((each) => each && isTall(each)) : [];
}

// The article that the title names, if the next one has come before the person gets there. A manual has several
// headlines too, but not in `article` elements, and not only once it is scrolled. `before` are the headings so far.
function firstOfSeveral(before) {
  if (document.getElementsByTagName("h1").length < 2) return null;
  const row = articlesInRow().slice(0, 2);
  const [first, next] = row.map((each) => own(each).querySelector("h1"));
  const isInTitle = (headline) => lettersOf(document.title).includes(lettersOf(headline.textContent));
  if (!first?.textContent.trim() || !next || !isInTitle(first) || isInTitle(next)) return null;
  return own(row[1]).matches(ARTICLE) || (before?.includes(first) && !before.includes(next)) ? row[0] : null;
}

function shareOfWindow(element) {
  const box = own(element).getBoundingClientRect();
  return Math.max(0, Math.min(box.bottom, innerHeight) - Math.max(box.top, 0)) / innerHeight;
}

// After replaceState: null if it is still the same page, as with a map's position or a list's filter.
// Otherwise the elements that hold the article left and the one reached, where both are in the document.
function nextArticle(current, address) {
  const [isMoved, isRenamed] = [placeOf(address) !== placeOf(current.address), document.title !== current.title];
  if (!isMoved && (!isRenamed || filledFields().includes(document.activeElement))) return null;
  const row = articlesInRow();
  const left = current.article ?? row[0];
  const reached = row.filter((each) => each !== left && shareOfWindow(each)).sort((a, b) => shareOfWindow(b) - shareOfWindow(a))[0];
  if (reached) return { left, reached };
  const isReplaced = Boolean(current.headings?.some((each) => each.localName === "h1" && !each.checkVisibility()));
  return (isMoved ? isRenamed || isReplaced : isReplaced) ? {} : null;
}

// Hashes and lengths of the first passages, by which the browser tells whether two addresses show one article.
function gistOfPage() {
  const gist = {};
  const root = document.querySelector("main,[role=main]") ?? document.querySelector(ARTICLE) ?? document.body ?? document;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let [found, rest] = [0, ""];
  const add = (text) => {
    let hash = 0;
    found++;
    for (const letter of text.slice(0, 2000)) hash = (Math.imul(hash, 31) + letter.codePointAt(0)) | 0;
    gist[hash] = (gist[hash] ?? 0) + Math.min(text.length, 2000);
  };
  for (let nodes = 0; nodes < GIST.nodes && found < GIST.passages && walker.nextNode(); nodes++) {
    const text = walker.currentNode.data.trim();
    if (!text || own(walker.currentNode.parentElement).closest("script,style,noscript,textarea,nav,aside,footer")) continue;
    if (text.length >= GIST.shortest) add(text);
    else rest += text;
  }
  if (!found && rest) add(rest);
  return gist;
}

// Search engines too believe only a link in the head, and none if there are several.
// A page that takes parameters out of its own address says as much as one that gives a link.
function reportCanonical(tidied) {
  const links = new Set([...(document.head?.querySelectorAll("link[rel~=canonical i][href]") ?? [])].map((link) => link.href));
  if (!links.size && tidied) links.add(tidied);
  if (links.size !== 1) return;
  report("canonical", { link: [...links][0].slice(0, 5000), title: document.title.slice(0, 1000), gist: gistOfPage() });
}
