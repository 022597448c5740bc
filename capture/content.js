// What personal browsing keeps of a page: the terms of its main text, the links that were shown in `landmark`, and the
// items that it describes. Every loop has a limit, so the cost is the same on a page of any size. What was typed is never read.
function readContent(mainText, landmark, seenTo) {
  const MAX = { terms: 60, links: 40, items: 5, characters: 8000, nodes: 2500, text: 160, json: 150000 };
  const PASSED_OVER = `${TYPED},${FURNITURE},${NOT_PROSE},script,style,noscript,template,svg,[aria-hidden=true]`;
  // Only the commonest, so that they do not crowd out real terms. The full lists are applied when topics are made.
  const FUNCTION_WORDS = [
    `the and that for with was are this but not you from have has had they his her she its their will would can could
     been were which who what when where how than then there them these those into out about more most some any all one
     two also only just over after before because while each other our your such very does did may should many much`,
    `der die das und ist nicht von den mit sich des auf für ein eine einen einem einer dem als auch aus dass sie nach
     wird bei sind noch wie über zum zur haben hat nur oder aber vor bis mehr durch man war werden wenn kann ich wir`,
    `les des une est que qui dans pour pas sur par plus avec son ses sont aux ont mais comme cette ces nous vous elle
     ils leur été être fait tout`,
    `que los las del por con una para como más pero sus este esta son entre cuando muy sin sobre también fue hay desde`,
    `che per una con non del della dei delle nel nella sono come più anche alla gli dal questo`,
    `que para com uma não dos das por mais como mas foi seu sua são pelo pela nos também`,
    `het een van dat die niet met voor zijn aan ook als bij maar door naar uit worden wordt dan nog`,
    `что как это для или его она они так все при был была были быть уже если только также который которые`,
  ].map((words) => new Set(words.split(/\s+/)));

  const tidy = (text) => text.slice(0, 4 * MAX.text).replace(/\s+/g, " ").trim().slice(0, MAX.text);

  // Visits what a reader would see, leaving out the page's furniture. `visit` returns true to stop.
  function walk(root, limit, visit) {
    let node = own(root).firstChild;
    while (node && limit-- > 0) {
      const enter = node instanceof Element && !own(node).matches(PASSED_OVER) && isShown(node)
        && getComputedStyle(node).visibility === "visible";
      if ((enter || node instanceof Text) && visit(node)) return;
      if (enter && own(node).firstChild) node = own(node).firstChild;
      else {
        while (node !== root && !own(node).nextSibling) node = own(node).parentNode;
        node = node === root ? null : own(node).nextSibling;
      }
    }
  }

  // A card's link holds a headline and a teaser, and is named by the headline.
  function nameOf(link) {
    let text = "";
    let heading = "";
    walk(link, 40, (node) => {
      if (!(node instanceof Text)) return false;
      text += ` ${node.data.slice(0, MAX.text)}`;
      if (own(link).contains(own(node.parentElement).closest("h1,h2,h3,h4"))) heading += node.data.slice(0, MAX.text);
      return false;
    });
    return tidy(heading || text);
  }

  // A link in a sentence is prose. One that stands alone is a menu item or another page's headline.
  function readProse() {
    const passages = [];
    let room = MAX.characters;
    for (const { prose, isHeading, isOnlyLinks } of mainText) {
      if (room <= 0) break;
      if (isOnlyLinks) continue;
      const text = prose.slice(0, room).replace(/[^\s@]{1,64}@[^\s@]+\.\w+/g, ","); // without email addresses
      room -= text.length + 8;
      passages.push({ text, heading: isHeading });
    }
    return passages;
  }

  function readLinks() {
    const links = new Map();
    const here = location.href.split("#")[0];
    let linksLeft = 5 * MAX.links;
    walk(landmark, MAX.nodes, (node) => {
      if (!(node instanceof HTMLAnchorElement)) return false;
      if (links.size >= MAX.links || linksLeft-- <= 0) return true;
      const url = node.href;
      const isAnchor = url.split("#")[0] === here && !/#[/!]/.test(url);
      if (!/^(https?|ifusion):/.test(url) || url.length > 2000 || isAnchor) return false;
      const box = node.getBoundingClientRect();
      if (!box.width || !box.height || box.right < 0 || box.top + scrollY >= seenTo) return false;
      const name = nameOf(node);
      if (name.length > (links.get(url)?.length ?? 3)) links.set(url, name);
      return false;
    });
    return [...links];
  }

  // Words in order, with null wherever a phrase cannot run on. One pass of the segmenter is far quicker than many.
  function wordsOf(passages) {
    const text = passages.map((passage) => (passage.heading ? "\u0001" : "\u0002") + passage.text).join("");
    const words = [];
    let heading = false;
    let opens = true;
    let spaced = false;
    for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
      if (isWordLike) {
        const form = segment.replace(/^(?:[cdjlmnst]|qu|dell|all|nell|un)['’]|['’]s$/i, "");
        words.push({ form, key: form.toLowerCase(), heading, opens, joint: spaced || "" });
        opens = spaced = false;
      } else if (segment === "-" && !spaced) spaced = "-";
      else if (!segment.trim()) spaced = " ";
      else {
        if (segment === "\u0001" || segment === "\u0002") heading = segment === "\u0001";
        opens = segment !== ",";
        words.push(null);
      }
    }
    return words;
  }

  function topTerms(words) {
    const hits = FUNCTION_WORDS.map((list) => words.reduce((sum, word) => sum + list.has(word?.key), 0));
    const functionWords = FUNCTION_WORDS[hits.indexOf(Math.max(...hits))];
    // Katakana, Chinese characters and Hangul say much in two characters. Hiragana alone is grammar.
    const DENSE = /^[\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]{2,12}$/;
    const canBeTerm = ({ key, form }) => {
      if (functionWords.has(key)) return false;
      // The class of all letters takes milliseconds to compile, so it is left for the words that need it.
      if (/^[ -~’]+$/.test(key)) return /^(?:[a-zA-Z]{3,30}|[A-Z]{2})$/.test(form);
      return DENSE.test(key) || (/^\p{L}[\p{L}\p{M}]{2,29}$/u.test(key) && !/^[\u3041-\u309f\u30fc]+$/.test(key));
    };

    const found = new Map();
    const count = (key, form, word, weight) => {
      const term = found.get(key) ?? { form, count: 0, weight, heading: false, lead: 0 };
      found.set(key, term);
      term.count += 1;
      term.heading ||= word.heading;
      // A capital says nothing in a heading or at the start of a sentence; elsewhere it marks a name.
      if (form !== key && (word.heading || word.opens)) return;
      if (term.lead === 0) term.form = form;
      term.lead += form === term.form ? 1 : -1; // so that the spelling used most often wins
    };
    let before = null;
    for (const word of words) {
      const usable = word !== null && canBeTerm(word);
      if (usable) count(word.key, word.form, word, Math.min(1, 0.4 + word.key.length / 10 + DENSE.test(word.key)));
      if (usable && before) {
        count(before.key + word.joint + word.key, before.form + word.joint + word.form, before, 0);
      }
      before = usable ? word : null;
    }
    const score = (term) => (term.count + 2 * term.heading) * (term.weight || (term.count > 1) * 1.5);
    const best = [...found.values()].filter(score).sort((a, b) => score(b) - score(a));
    return Object.fromEntries(best.slice(0, MAX.terms).map((term) => [term.form, term.count]));
  }

  const ITEM_TYPE = new RegExp(
    "^(Product(Group)?|Book|Audiobook|Movie|TVSeries|Recipe|VideoGame|Game|MusicAlbum|MusicRecording|Course|" +
      "(Software|Mobile)Application|Restaurant|Hotel|Car|Vehicle)$",
  );
  const listOf = (value) => (value == null ? [] : Array.isArray(value) ? value.slice(0, 50) : [value]);
  const lastPart = (name) => (typeof name === "string" ? name.slice(0, 200).split(/[/:]/).pop() : "");
  const typeOf = (thing) => listOf(thing["@type"]).map(lastPart).find((type) => ITEM_TYPE.test(type));

  function flatten(thing) {
    const text = (value) =>
      listOf(value)
        .map((each) => (typeof each === "object" ? listOf(each?.name)[0] : each))
        .filter((each) => typeof each === "string" && !/^(https?:)?\/\//.test(each))
        .slice(0, 4)
        .map((each) => tidy(each).replaceAll(";", ","))
        .join(";");
    const number = (value) => {
      const written = String(listOf(value)[0] ?? "").slice(0, 40);
      return parseFloat(written.replace(/,(\d\d?)(?!\d)/, "d$1").replace(/\.(?=.*d\d)|[^\d.d]/g, "").replace("d", "."));
    };
    const offer = listOf(thing.offers)[0] ?? {};
    const time = /^P(?:0D)?T(?:(\d+)H)?(?:(\d+)M)?/.exec(text(thing.totalTime ?? thing.duration));
    const item = {
      type: typeOf(thing),
      name: text(thing.name),
      brand: text(thing.brand ?? thing.manufacturer),
      author: text(thing.author ?? thing.byArtist),
      director: text(thing.director),
      genre: text(thing.genre),
      category: text(thing.category ?? thing.recipeCategory ?? thing.applicationCategory),
      cuisine: text(thing.recipeCuisine ?? thing.servesCuisine),
      price: number(offer.price ?? offer.lowPrice),
      currency: text(offer.priceCurrency),
      pages: number(thing.numberOfPages),
      minutes: time ? 60 * (time[1] ?? 0) + Number(time[2] ?? 0) : NaN,
    };
    return Object.fromEntries(Object.entries(item).filter(([, value]) => value || value === 0));
  }

  // Microdata, in the shape that JSON-LD has.
  let propertiesLeft = 600;
  function fromMicrodata(scope, depth) {
    const thing = Object.assign(Object.create(null), { "@type": own(scope).getAttribute("itemtype")?.split(/\s+/) });
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
    while (propertiesLeft-- > 0 && walker.nextNode()) {
      const element = own(walker.currentNode);
      const name = element.getAttribute("itemprop");
      if (!name || own(element.parentElement).closest("[itemscope]") !== scope || element.closest(TYPED)) continue;
      let value = element.getAttribute("content") ?? element.getAttribute("datetime");
      if (element.hasAttribute("itemscope")) value = depth ? fromMicrodata(walker.currentNode, depth - 1) : null;
      (thing[name] ??= []).push(value ?? nameOf(walker.currentNode));
    }
    return thing;
  }

  function readItems() {
    const things = [];
    let room = MAX.json;
    for (const script of Array.prototype.slice.call(document.querySelectorAll('[type="application/ld+json"]'), 0, 20)) {
      if (!(script instanceof HTMLScriptElement) || script.text.length > room) continue;
      room -= script.text.length;
      try {
        things.push(...listOf(JSON.parse(script.text)));
      } catch {
        // Broken JSON-LD is common, and says nothing.
      }
    }
    for (const scope of Array.prototype.slice.call(document.querySelectorAll("[itemscope][itemtype]"), 0, 50)) {
      if (ITEM_TYPE.test(lastPart(own(scope).getAttribute("itemtype")))) things.push(fromMicrodata(scope, 1));
    }
    const items = new Map();
    for (let index = 0; index < Math.min(things.length, 300) && items.size < MAX.items; index++) {
      const thing = things[index];
      if (typeof thing !== "object" || thing === null) continue;
      const item = typeOf(thing) && flatten(thing);
      if (item?.name && !items.has(item.name)) items.set(item.name, item);
      things.push(...listOf(thing["@graph"]), ...listOf(thing.mainEntity), ...listOf(thing.itemReviewed));
    }
    return [...items.values()];
  }

  if (own(landmark).isContentEditable || own(landmark).closest(TYPED)) return { terms: {}, links: [], items: [] };
  return { terms: topTerms(wordsOf(readProse())), links: readLinks(), items: readItems() };
}
