// Searches the stories that the front page links to, ranked by BM25. `view=titles` leaves out the snippets from then
// on, and `view=snippets` brings them back: the two conditions of the `search` template.
const PER_PAGE = 5;
const SNIPPET = 30; // words
const [K1, B] = [1.2, 0.75];

const asked = new URLSearchParams(location.search);
const query = asked.get("q")?.trim() ?? "";
if (asked.has("view")) localStorage.view = asked.get("view");

const stemsOf = (text) => (text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
  .map((word) => word.replace(/(?<=.{3})(ing|ed|es|s|e)$/, ""));
const wanted = new Set(stemsOf(query));
const isWanted = (word) => stemsOf(word).some((stem) => wanted.has(stem));
const fetched = async (address) => new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function story(address) {
  const page = await fetched(address);
  const text = [...page.querySelectorAll(".text :is(p, li)")].map((each) => each.textContent).join(" ");
  const stems = stemsOf(`${page.title} ${page.title} ${page.querySelector("article").textContent}`);
  return { address, title: page.title, words: text.split(/\s+/), stems, score: 0 };
}

function ranked(stories) {
  const usualLength = stories.reduce((sum, each) => sum + each.stems.length, 0) / stories.length;
  for (const stem of wanted) {
    const counts = stories.map((each) => each.stems.filter((own) => own === stem).length);
    const having = counts.filter(Boolean).length;
    const rarity = Math.log(1 + (stories.length - having + 0.5) / (having + 0.5));
    stories.forEach((each, index) => {
      each.score += (rarity * counts[index] * (K1 + 1)) / (counts[index] + K1 * (1 - B + (B * each.stems.length) / usualLength));
    });
  }
  return stories.filter((each) => each.score > 0).sort((one, other) => other.score - one.score);
}

// The passage with the most letters of different query words, so that "the" counts for little.
function snippet({ words }) {
  const found = words.map((word) => stemsOf(word).find((stem) => wanted.has(stem)) ?? "");
  const worth = words.map((_, start) => (found[start] ? [...new Set(found.slice(start, start + SNIPPET - 5))].join("").length : 0));
  const start = Math.max(0, worth.indexOf(Math.max(...worth)) - 5);
  const shown = words.slice(start, start + SNIPPET).flatMap((word) => [isWanted(word) ? element("b", {}, word) : word, " "]);
  return element("p", {}, start ? "… " : "", ...shown, "…");
}

function pager(page, pages) {
  const link = (number, label, rel = "") => element("a", { href: `?${new URLSearchParams({ q: query, page: number })}`, rel }, label);
  const numbers = Array.from({ length: pages }, (_, index) => index + 1);
  return [
    page > 1 ? link(page - 1, "Previous", "prev") : "",
    ...numbers.map((number) => (number === page ? element("b", { ariaCurrent: "page" }, number) : link(number, number))),
    page < pages ? link(page + 1, "Next", "next") : "",
  ];
}

async function search() {
  const addresses = [...(await fetched("index.html")).querySelectorAll("a.card")].map((link) => link.getAttribute("href"));
  const results = ranked(await Promise.all(addresses.map(story)));
  const pages = Math.ceil(results.length / PER_PAGE);
  const page = Math.max(1, Math.min(parseInt(asked.get("page")) || 1, pages));
  document.getElementById("summary").textContent = results.length
    ? `${results.length} ${results.length === 1 ? "story" : "stories"} found.`
    : "No story has any of those words. Try others.";
  document.getElementById("results").append(...results.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((each) =>
    element("li", {}, element("h2", {}, element("a", { href: each.address }, each.title)), localStorage.view === "titles" ? "" : snippet(each))));
  if (pages > 1) document.getElementById("pages").append(...pager(page, pages));
}

const field = document.querySelector("input");
field.value = query;
if (query) {
  document.title = `${query} - Search Small Wonders`;
  search();
} else {
  field.focus();
}
