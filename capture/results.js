// Which of a page's links are the results of a search: those that are marked up alike and carry the most text about it.
const MOST_RESULT_LINKS = 3000;
const RESULT_HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
const RESULT_ITEM = "li,article,tr";
const BESIDE_RESULTS = `nav,aside,:is(header,footer):not(:is(article,li,main) *),
  [role=navigation],[role=banner],[role=contentinfo],[role=complementary]`;
const MENU_NAME = /nav|menu|footer|sidebar|pagin|pager|breadcrumb|facet|filter|related/i;
const STATE_NAME = /^(odd|even|first|last|active|selected|current|visited|alt)$|^(is|has)-/i;
const ADVERT_NAME = /(^|[\s_-])(ads?|sponsored|advert\w*)($|[\s_-])/i;

const resultText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();

// The tags from a link's title up to the first element with a name. Items of a list often differ in theirs.
function markupOf(link) {
  let markup = "";
  let element = own(link.querySelector(RESULT_HEADING) ?? link);
  for (let steps = 0; element && steps < 8; element = own(element.parentElement), steps++) {
    markup += `<${element.localName}`;
    if (element.matches("li,tr,dt")) continue;
    const [second, third] = [1, 2].map((index) => own(element.children[index]));
    const holdsList = third?.localName === second?.localName && (third || element.matches("ol,ul,table,dl"));
    const name = [...element.classList].find((each) => !STATE_NAME.test(each)) ?? (holdsList && element.id);
    if (name) return `${markup}.${name.replace(/\d+/g, "")}`;
  }
  return markup;
}

// One for each result: the largest element that holds its link and no other result's.
function itemsOf(links) {
  const commonest = Map.groupBy(links, (link) => link.closest(RESULT_ITEM));
  // A result may link to its sections too, unless the whole list lies in one item.
  const titles = commonest.size > 1 ? [...commonest].flatMap(([item, its]) => (item?.matches("li") ? its[0] : its)) : links;
  const distinct = titles.filter((link, index) => link.href !== titles[index - 1]?.href);
  if (distinct.length === 1) {
    const [link] = distinct;
    const linksWithin = (element) => own(element)?.querySelectorAll("a[href]").length;
    const [item, parent] = [link.closest(RESULT_ITEM), link.parentElement];
    return [linksWithin(item) <= 8 ? item : linksWithin(parent) === 1 ? parent : link];
  }
  const held = new Map();
  for (const link of distinct) {
    for (let element = link; element; element = own(element).parentElement) held.set(element, (held.get(element) ?? 0) + 1);
  }
  return distinct.flatMap((link) => {
    let [item, isAdvert] = [link, false];
    for (let element = link; element && held.get(element) < distinct.length; element = own(element).parentElement) {
      if (held.get(element) === 1) item = element;
      const names = ["class", "id", "rel", "aria-label", "data-layout"].map((name) => own(element).getAttribute(name));
      isAdvert ||= ADVERT_NAME.test(names.join(" "));
    }
    return isAdvert ? [] : item;
  });
}

// The items in order, and whether any of them has a word of the query.
function resultsAmong(links, query) {
  const stems = resultText(query).split(/[^\p{L}\p{N}]+/u).filter(Boolean).map((word) => word.slice(0, 4));
  let best = { items: [], score: 0, isAbout: false };
  for (const [markup, alike] of Map.groupBy(links.slice(0, MOST_RESULT_LINKS), markupOf)) {
    const items = itemsOf(alike);
    const texts = items.map((item) => {
      // A description may stand after its title, not around it.
      const next = own(own(item).nextElementSibling);
      const after = next?.querySelector("a[href]") === null ? next : null;
      return resultText(`${own(item).textContent} ${after?.textContent ?? ""}`.slice(0, 1000));
    });
    // One item that wraps much of the page does not make a list.
    const usual = texts.map((text) => text.length).sort((one, other) => one - other)[(texts.length - 1) >> 1];
    const about = texts.map((text) => stems.some((stem) => text.includes(stem)));
    const length = texts.reduce((sum, text, index) => sum + (20 + Math.min(text.length, 2 * usual, 280)) * (about[index] ? 1 : 0.15), 0);
    const looksLikeResults = /<h\d|<ol|result|hit/i.test(markup);
    const score = length * (looksLikeResults ? 2 : 1) * (MENU_NAME.test(markup) ? 0.1 : 1);
    // Where nothing was found, a few short links about something else are no results.
    if (score > best.score && (looksLikeResults || about.includes(true) || usual > 40)) {
      best = { items, score, isAbout: about.includes(true) };
    }
  }
  return best;
}

const isShownLink = (link) => /^(https?|file|ifusion):/.test(link.href) && link.checkVisibility({ visibilityProperty: true });

// On a results page, without those that lead to its other pages, its filters and related searches.
function listedLinks(root, query) {
  const here = new URL(location.href);
  const names = [...here.searchParams].filter(([, value]) => resultText(value) === resultText(query)).map(([name]) => name);
  const staysHere = (link) => link.host === here.host && link.pathname === here.pathname
    && ((link.search === here.search && !/^#[/!]/.test(link.hash)) || names.some((name) => new URLSearchParams(link.search).has(name)));
  const links = [...root.querySelectorAll("a[href]")].slice(0, MOST_RESULT_LINKS)
    .filter((link) => !link.closest(BESIDE_RESULTS) && !link.matches("[rel~=next],[rel~=prev]") && !staysHere(link) && isShownLink(link));
  const inMain = links.filter((link) => link.closest("main,[role=main]"));
  return inMain.length ? inMain : links;
}
