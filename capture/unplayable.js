// Tells the browser of a video or sound that the person could want to play, and whose format Qt WebEngine lacks.
// It is no part of recording, and also runs in private windows. `SIGN` is what to write to the console.

const NO_DECODER = /NO_SUPPORTED_STREAMS|DECODER_ERROR_NOT_SUPPORTED|unsupported ?config/i;
const LACKING_TYPE = /^(video|audio)\/(mp4|x-m4[av]|aac|quicktime)|mpegurl/i;
const LACKING_NAME = /\.(mp4|m4[av]|aac|mov|m3u8)$/i;
const NARROWEST = 200;

// A <source> that fails gives no reason, so it is judged by what it says it is, unless it is known to be missing.
function isOfLackingFormat(source) {
  // Another origin's answer always has the status 0.
  const address = URL.parse(source.src);
  const failed = ({ responseStatus }) => responseStatus >= 400 || (!responseStatus && address.origin === origin);
  if (!address || performance.getEntriesByName(source.src).some(failed)) return false;
  return source.type ? LACKING_TYPE.test(source.type) : LACKING_NAME.test(address.pathname);
}

function lacksDecoder(media) {
  if (media.error) return NO_DECODER.test(media.error.message) || /\.m3u8($|\?)/i.test(media.currentSrc);
  return media.networkState === media.NETWORK_NO_SOURCE && [...media.querySelectorAll("source")].some(isOfLackingFormat);
}

const isDecoration = (media) => media.muted && !media.controls && (media.autoplay || media.loop);

let inSight;

function tell(entries) {
  for (const { target, isIntersecting, boundingClientRect } of entries) {
    if (isIntersecting && boundingClientRect.width >= NARROWEST) {
      inSight.unobserve(target);
      if (lacksDecoder(target) && !isDecoration(target)) console.debug(SIGN);
    }
  }
}

addEventListener(
  "error",
  ({ target, isTrusted }) => {
    const media = target instanceof HTMLSourceElement ? target.parentElement : target;
    if (isTrusted && media instanceof HTMLMediaElement) {
      inSight ??= new IntersectionObserver(tell, { threshold: 0.3 });
      inSight.unobserve(media);
      inSight.observe(media);
    }
  },
  true,
);
