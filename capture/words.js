// Counting words, in any script.
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}]{1,2000}/gu;
let segmenter = null;

// Intl.Segmenter is needed for scripts that put no spaces between words, and is ten times slower than a pattern.
function* countWords(text) {
  const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d_]*(?:(?:['’.]|,(?=\d))[\p{L}\p{N}\p{M}]+)*/gu;
  let count = 0;
  for (const [run] of text.matchAll(UNSPACED)) {
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    for (const segment of segmenter.segment(run)) count += segment.isWordLike;
    yield;
  }
  const spaced = count ? text.replace(UNSPACED, " ") : text;
  while (WORD.test(spaced)) if (++count % 5000 === 0) yield;
  return count;
}
