// What the person follows after a search. The browser holds the words and addresses in memory, and records numbers.
if (isTop && globalThis.ifusion) {
  const NEXT = /^\W*(next|weiter|nächste|suivant|siguiente|próxim|successiv|volgende|następn|далее|след|次|下一|다음)|^[\s>›»→]+$/i;
  const PREVIOUS = /^\W*(prev|zurück|vorherig|précédent|anterior|precedent|vorige|poprzedn|назад|пред|前|上一|이전)|^[\s<‹«←]+$/i;
  const SETTLED = 1000; // ms in which a script fills in its search field, or shows its results
  let listed = null; // the query whose results this view lists
  let expected = []; // it lists those of whichever of these its search field shows
  let field = null; // the search field last typed in
  let before = null; // each link's address when typing began. Those that came later may be results
  const found = new WeakSet(); // such links, from an earlier route
  let waiting = 0;

  const linksIn = (root) => [...root.querySelectorAll("a[href]")];
  const isNew = (link) => found.has(link) || (before !== null && before.get(link) !== link.getAttribute("href"));
  const isSearchLine = (element) => own(element).matches?.("input,textarea") && isField(element) && !element.matches(CHOICE) && isSearch(element);
  const isSame = (one, other) => resultText(one) === resultText(other);

  function checkExpected() {
    if (!expected.length) return;
    const shown = [...document.querySelectorAll("input,textarea")].filter((each) => each.value && isSearchLine(each));
    listed = expected.find((text) => shown.some((each) => isSame(each.value, text))) ?? null;
    expected = [];
    report("search-shown", { text: listed });
  }

  // As in a list that drops down from the field.
  function resultsInPage(root) {
    const text = field?.value.trim();
    if (!text || (listed !== null && isSame(text, listed))) return null;
    const results = resultsAmong(linksIn(root).filter((link) => isNew(link) && isShownLink(link)), text);
    return results.isAbout ? { text: text.slice(0, MOST_ENTERED).toWellFormed(), items: results.items } : null;
  }

  // "next", "previous" or a page's number.
  function turnOf(pressed) {
    const control = own(pressed);
    const label = (control.textContent.trim() || control.value || "").trim();
    const names = [control.rel, label, control.ariaLabel, control.title].filter((name) => name && name.length < 30);
    if (names.some((name) => NEXT.test(name))) return "next";
    if (names.some((name) => PREVIOUS.test(name))) return "previous";
    if (!/^\d{1,3}$/.test(label)) return null;
    // Not "20 | 50 | 100 per page".
    const beside = own(own(control.parentElement)?.parentElement)?.innerText.match(/\d+/g) ?? [];
    return label === "2" || beside.some((other) => Math.abs(other - label) === 1) ? Number(label) : null;
  }

  function noteFollowed(event) {
    checkExpected();
    if (listed === null && !field) return;
    const path = event.composedPath().filter((each) => each instanceof Element);
    const control = path.find((each) => own(each).matches("a[href],button,input[type=submit],[role=button]"));
    const link = control instanceof HTMLAnchorElement ? control : null;
    const root = own(path[0])?.getRootNode() ?? document;
    const inPage = link && isNew(link) ? resultsInPage(root) : null;
    const items = inPage?.items ?? (listed === null ? [] : resultsAmong(listedLinks(root, listed), listed).items);
    const rank = items.findIndex((item) => path.includes(item)) + 1 || null;
    if (!control && !rank) return; // such a click, while a result is loading, leads nowhere else
    report("followed", {
      url: location.href,
      link: link?.href ?? "",
      typed: rank && inPage ? inPage.text : null,
      rank,
      count: inPage ? 0 : items.length,
      first: inPage ? "" : resultText(own(items[0])?.textContent ?? "").slice(0, 40).toWellFormed(),
      turn: control && !rank ? turnOf(control) : null,
    });
  }

  for (const type of ["click", "auxclick", "contextmenu"]) listen(type, noteFollowed);
  // Pages pass Enter, or a click on a card, on to a link.
  addEventListener("click", (event) => {
    if (!event.isTrusted && navigator.userActivation.isActive && event.target instanceof HTMLAnchorElement) noteFollowed(event);
  }, true);

  listen("beforeinput", (event) => {
    const [target] = event.composedPath();
    if (!isSearchLine(target)) return;
    field = target;
    before ??= new WeakMap([...new Set([document, field.getRootNode()])].flatMap(linksIn).map((link) => [link, link.getAttribute("href")]));
  });

  // A search that is answered in the page counts even if no result is opened.
  listen("keydown", (event) => {
    if (event.key !== "Enter" || event.composedPath()[0] !== field) return;
    clearTimeout(waiting);
    waiting = setTimeout(() => {
      const text = resultsInPage(document)?.text;
      if (text) report("searched", { url: location.href, typed: text });
    }, SETTLED);
  });

  if (globalThis.navigation) {
    listen("navigate", (event) => event.navigationType === "replace" || clearTimeout(waiting), navigation);
    let seen = documentId;
    listen("currententrychange", () => {
      if (seen === documentId) return;
      for (const link of before ? linksIn(document) : []) if (isNew(link) && isShownLink(link)) found.add(link);
      [seen, listed, expected, before] = [documentId, null, [], null];
    }, navigation);
  }

  Object.assign(ifusion, {
    listsResults: (id, text) => void (id === documentId && (listed = text)),
    mayListResults(id, texts) {
      if (id !== documentId) return;
      expected = texts;
      const check = () => setTimeout(() => id === documentId && checkExpected(), SETTLED);
      if (document.readyState === "loading") listen("DOMContentLoaded", check);
      else check();
    },
  });
  listen("pagehide", checkExpected);
}
