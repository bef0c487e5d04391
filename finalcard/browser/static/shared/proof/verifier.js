// Checks a Final Card export on the reader's own device: its seed, chain, shuffles, signature,
// receipts and ledger proof. It knows no rules, so it cannot judge a move or a bot.
// It imports nothing, and runs wherever there is WebCrypto. docs/proof-format.md specifies it all.

/**
 * @typedef {{ match: string, version: number, hash: string, public_key: string, signature: string }} Receipt
 * @typedef {{ ruleset?: string, options?: object, seats?: object[], bot_delay_ms?: number, practice?: boolean, deck?: string[], seed?: string, size?: number, bot_level?: string, people?: number[], team?: number }} Asked
 * @typedef {{ match?: string, asked?: Asked, commitment?: string, entropy?: string, room?: boolean, seat?: number, deck?: string[], receipts?: Receipt[] }} Kept
 * @typedef {{ keys?: string[], kept?: Kept, ledger?: Api.MatchLedger }} Evidence
 * @typedef {{ part: string, words: string }} Finding
 * With `isMixUp`, what came with the log is damaged or not about it, and the service is not to blame.
 * @typedef {{ part: string, seq: number | null, reason: string, isMixUp?: boolean }} Fault
 * @typedef {{ valid: boolean, checked: Finding[], failure: Fault | null, voided: boolean | null }} Verdict
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {(message: Bytes) => Promise<Bytes>} Keyed
 */

const SYMBOLS = [..."123456789", "skip", "reverse", "draw2"];
const FRESH_DECK = [
  ...["violet", "crimson", "gold", "ocean"].flatMap((colour) =>
    ["0", ...SYMBOLS.flatMap((symbol) => [symbol, symbol])].map((symbol) => `${colour}-${symbol}`),
  ),
  ...Array(4).fill("wild"),
  ...Array(4).fill("wild-draw4"),
];
const FORMAT = "finalcard-match/1";
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const HAND_SIZE = 7;
const NO_HASH = "00".repeat(32);
/** What each of the later checks reads. @type {Record<string, string>} */
const SOURCES = {
  seed: "kept entropy",
  asked: "kept request",
  receipt: "receipt",
  ledger: "ledger’s answer",
};

class Failure extends Error {
  /** @param {string} part @param {number | null} seq @param {string} reason */
  constructor(part, seq, reason) {
    super(reason);
    /** @type {Fault} */
    this.fault = { part, seq, reason };
  }
}

/** @type {(holds: unknown, ...fault: ConstructorParameters<typeof Failure>) => void} */
const demand = (holds, ...fault) => {
  if (!holds) throw new Failure(...fault);
};

/** @type {typeof demand} */
const demandEvidence = (holds, ...fault) => {
  if (holds) return;
  const failure = new Failure(...fault);
  failure.fault.isMixUp = true;
  throw failure;
};

/** @type {(text: string) => Bytes} */
const utf8 = (text) => new TextEncoder().encode(text);
/** @type {(digits: string, bytes?: number) => Bytes} */
function unhex(digits, bytes = 32) {
  if (digits.length !== 2 * bytes || /[^0-9a-f]/i.test(digits)) throw new TypeError("Not hex.");
  return Uint8Array.from(digits.match(/../g), (two) => parseInt(two, 16));
}
/** @type {(text: string) => Bytes} */
const unbase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
/** @type {(bytes: Uint8Array) => string} */
export const hex = (bytes) => Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");
/** @type {(...parts: (Bytes | number[])[]) => Bytes} */
const joined = (...parts) => Uint8Array.from(parts.flatMap((part) => [...part]));
/** @type {(bytes: Bytes) => Promise<Bytes>} */
const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));

/** @type {(key: Bytes) => Promise<Keyed>} */
async function keyedWith(key) {
  const kind = { name: "HMAC", hash: "SHA-256" };
  const held = await crypto.subtle.importKey("raw", key, kind, false, ["sign"]);
  return async (message) => new Uint8Array(await crypto.subtle.sign("HMAC", held, message));
}

/** @type {(key: string, signature: Bytes, message: Bytes) => Promise<boolean>} */
async function isSigned(key, signature, message) {
  const held = await crypto.subtle.importKey("raw", unhex(key), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", held, signature, message);
}

/** RFC 8785. @type {(value: any) => string} */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

/** @type {(one: unknown, other: unknown) => boolean} */
const same = (one, other) => canonical(one) === canonical(other);

/** @type {<T>(items: T[], keyed: Keyed, round: number, shuffle: number) => Promise<T[]>} */
async function shuffled(items, keyed, round, shuffle) {
  const keyOf = async (/** @type {unknown} */ _, /** @type {number} */ place) =>
    hex(await keyed(utf8(`shuffle:${round}:${shuffle}:${place}`)));
  const keys = await Promise.all(items.map(keyOf));
  return [...items.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1)).map((n) => items[n]);
}

/** Whether this device can run the checks: a browser needs HTTPS or localhost, and Ed25519. */
export async function canVerify() {
  try {
    await isSigned(`58${"66".repeat(31)}`, new Uint8Array(64), new Uint8Array());
    return true;
  } catch {
    return false;
  }
}

/**
 * `keys` are the trusted signers, `kept` is what the reader's own client kept, and `ledger` is the
 * answer of `GET /matches/ID/ledger`.
 * @param {Api.ExportFile} file
 * @param {Evidence} [evidence]
 * @returns {Promise<Verdict>}
 */
export async function verify(file, { keys, kept = {}, ledger } = {}) {
  /** @type {Verdict} */
  const verdict = { valid: false, checked: [], failure: null, voided: null };
  const note = (/** @type {string} */ part, /** @type {string} */ words) =>
    verdict.checked.push({ part, words });
  let part = "chain";
  try {
    demand(file.format === FORMAT, part, null, `It is not an export in the format ${FORMAT}.`);
    const keyed = await keyedWith(unhex(file.seed));
    await checkLog(file, keyed);
    note(
      "chain",
      `The hashes of all ${file.events.length.toLocaleString("en-GB")} events link up.`,
    );
    const stacked = startOf(file).deck.length
      ? ", but for the cards stacked on the first deck"
      : "";
    note("shuffles", `Every shuffle, deal and draw follows from the seed${stacked}.`);
    part = "seed";
    const isOwn = (kept.match ?? file.match) === file.match;
    demandEvidence(isOwn, part, null, `What you kept is for another match, ${kept.match}.`);
    for (const words of checkOwnEntropy(startOf(file), kept)) note("seed", words);
    part = "asked";
    if (kept.asked) note("asked", checkAsked(file, kept));
    part = "signature";
    note("signature", await checkSignature(file, keys));
    part = "receipt";
    for (const receipt of kept.receipts ?? []) await checkReceipt(file, receipt, keys);
    if (kept.receipts?.length) note("receipt", "It is the log that your signed receipts are for.");
    part = "ledger";
    if (ledger !== undefined) {
      const found = await checkLedger(file, ledger, keys ?? [file.public_key.toLowerCase()]);
      for (const words of found.checked) note("ledger", words);
      verdict.voided = found.voided;
    }
    verdict.valid = true;
  } catch (error) {
    const reason = `The ${SOURCES[part] ?? "export"} is not well formed.`;
    const malformed = { part, seq: /** @type {null} */ (null), reason, isMixUp: part in SOURCES };
    verdict.failure = error instanceof Failure ? error.fault : malformed;
  }
  return verdict;
}

/** @param {Api.ExportFile} file */
const startOf = (file) =>
  /** @type {Extract<Api.FullEvent, { type: "match_started" }>} */ (file.events[0]).data;

/** @param {Api.ExportFile} file */
const hashesOf = (file) => file.events.map((event) => /** @type {any} */ (event).hash);

/** Event by event, so that the first fault is the one named. @param {Api.ExportFile} file @param {Keyed} keyed */
async function checkLog(file, keyed) {
  const { match, events } = file;
  const hashes = [NO_HASH, ...hashesOf(file)];
  const follow = dealer(file, keyed);
  for (const [place, event] of events.entries()) {
    const { seq, type, at, data } = event;
    const isBare = same(Object.keys(event).sort(), ["at", "data", "hash", "seq", "type"]);
    demand(isBare, "chain", place + 1, "It has a field that no hash covers, or lacks one.");
    demand(seq === place + 1, "chain", place + 1, "It is missing, or out of order.");
    // Some JSON tools rewrite whatever looks like a time.
    demand(TIME.test(at), "chain", seq, "Its time is not in the form that the service writes.");
    const body = utf8(canonical({ match, seq, type, at, data }));
    const isLinked = hex(await keyed(joined(unhex(hashes[place]), body))) === hashes[seq];
    demand(isLinked, "chain", seq, "It does not match its hash, so the log has been altered.");
    demand(at >= (events[place - 1]?.at ?? ""), "chain", seq, "Its time is earlier than the last.");
    const isFirst = (seq === 1) === (type === "match_started");
    demand(isFirst && (await follow(event)), "rules", seq, "It is not what the seed gives.");
    if (seq === 1) await checkSeed(file, keyed);
  }
  const hasEnded = ["match_finished", "match_abandoned"].includes(events.at(-1)?.type);
  demand(hasEnded, "ending", events.length + 1, "It is missing: the log is cut short.");
}

/**
 * Follows the draw pile and the discards, and says whether each event agrees with the seed.
 * @param {Api.ExportFile} file @param {Keyed} keyed
 * @returns {(event: Api.FullEvent) => Promise<boolean>}
 */
function dealer(file, keyed) {
  let [round, shuffles] = [0, 0];
  let [pile, discards] = /** @type {string[][]} */ ([[], []]);
  const shuffle = (/** @type {string[]} */ cards) => shuffled(cards, keyed, round, shuffles++);

  async function deal() {
    const { seats, deck } = startOf(file);
    [round, shuffles, pile] = [round + 1, 0, []];
    pile = await shuffle(FRESH_DECK);
    const given = round === 1 ? deck : [];
    for (const card of given) pile.splice(pile.indexOf(card), 1);
    pile.unshift(...given);
    const hands = seats.map(() => pile.splice(0, HAND_SIZE));
    const returned = [];
    while (pile[0].startsWith("wild")) {
      returned.push(pile[0]);
      pile = await shuffle([...pile.slice(1), pile[0]]);
    }
    discards = pile.splice(0, 1);
    return { round, hands, returned, top: discards[0], pile, shuffles };
  }

  return async (event) => {
    /** @param {object} expected */
    const has = (expected) => same({ ...event.data, ...expected }, event.data);
    switch (event.type) {
      case "match_started":
        return has({ seed_hash: hex(await sha256(unhex(file.seed))) });
      case "round_dealt":
        return has(await deal());
      case "cards_drawn":
        return has({ cards: pile.splice(0, event.data.count) });
      case "card_played":
        return discards.push(event.data.card) > 0;
      case "pile_reshuffled":
        if (pile.length) return false;
        pile = await shuffle(discards.splice(0, discards.length - 1));
        return has({ pile, shuffles });
      default:
        return true;
    }
  };
}

/** @param {Api.ExportFile} file @param {Keyed} keyed */
async function checkSeed(file, keyed) {
  const { commitment, entropy, lot, seats, options, parent, daily, practice } = startOf(file);
  const need = (/** @type {unknown} */ holds, /** @type {string} */ reason) =>
    demand(holds, "seed", 1, reason);
  if (!commitment)
    return need(!(file.secret || entropy || lot), "It has a secret or entropy, but no commitment.");
  need(file.secret, "The service committed to a secret, and has not shown it.");
  const secret = unhex(file.secret);
  need(hex(await sha256(secret)) === commitment, "The secret is not the one committed to.");
  const added = entropy.filter(Boolean).sort();
  const isHex = added.length > 0 && added.every((digits) => /^[0-9a-f]{64}$/.test(digits));
  const seed = hex(await (await keyedWith(secret))(joined(...added.map((each) => unhex(each)))));
  const follows = isHex && entropy.length === seats.length && seed === file.seed.toLowerCase();
  need(follows, "The seed does not follow from the secret and the entropy, so it was chosen.");
  const isFixed = parent || daily || (lot && practice);
  need(!isFixed, "It has entropy, but is marked as a match whose deal was fixed beforehand.");
  if (!lot) {
    const maker = seats.findIndex(({ kind }) => kind === "human");
    const isAlone = added.length === 1 && entropy[Math.max(maker, 0)];
    return need(isAlone, "It has entropy that its maker did not send.");
  }
  const isBot = seats.map(({ kind }) => kind === "bot");
  need(!isBot.some((bot, seat) => bot && entropy[seat]), "A bot added entropy.");
  // These sort as the order before the lot: people by entropy, people with none, and bots.
  const seated = isBot.map((bot, seat) => (bot ? "z" : (entropy[seat] ?? "y")));
  for (const side of options.teams ? [0, 1] : [0]) {
    const own = seated.filter((_, seat) => !options.teams || seat % 2 === side);
    const drawn = await shuffled([...own].sort(), keyed, 0, side);
    need(same(drawn, own), "The seats are not those that the lot gives, so they were chosen.");
  }
}

/** @param {ReturnType<typeof startOf>} start @param {Kept} kept */
function checkOwnEntropy({ commitment, entropy = [], lot = false, deck }, kept) {
  const need = (/** @type {unknown} */ holds, /** @type {string} */ reason) =>
    demand(holds, "seed", 1, reason);
  const found = commitment ? ["The seed follows from the service’s secret and the entropy."] : [];
  if (lot) found.push("The lot for seats follows from the seed.");
  if (!kept.entropy && !kept.commitment) return found;
  const [own, shown] = [kept.entropy, kept.commitment].map((digits) => hex(unhex(digits)));
  const isTied =
    kept.match || kept.receipts?.length || entropy.includes(own) || commitment === shown;
  demandEvidence(
    isTied,
    "seed",
    1,
    "What you kept names no match, and may be another’s: its entropy is not in this one.",
  );
  need(entropy.includes(own), "The entropy that you sent was left out of the seed.");
  need(commitment === shown, "Its commitment is not the one that you were shown.");
  need(lot === Boolean(kept.room), `Its seats were ${lot ? "" : "not "}drawn by lot.`);
  if (!Number.isInteger(kept.seat ?? 0)) throw new TypeError("Not a seat.");
  const isOwnSeat = entropy[kept.seat ?? entropy.indexOf(own)] === own;
  need(isOwnSeat, "You were not given the seat that your entropy is at.");
  need(same(deck, kept.deck ?? []), "Its deck was stacked, and not as you asked.");
  return [...found, "Your entropy is in it, with the commitment that you were shown."];
}

/** A setting, or a list of seats. @type {(value: any) => string} */
function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (typeof value === "boolean") return value ? "on" : "off";
  return String(value?.level ?? value?.kind ?? value);
}

/** @param {Api.ExportFile} file @param {Kept} kept */
function checkAsked(file, { asked, seat }) {
  const start = startOf(file);
  const levels = start.seats.map(({ level }) => level);
  /** @type {Record<string, unknown>} */
  const found = {
    ...start,
    seed: file.seed.toLowerCase(),
    size: levels.length,
    bot_level: levels.find((level) => level && level !== asked.bot_level) ?? asked.bot_level,
    people: [0, 1].map((side) => levels.filter((level, n) => !level && n % 2 === side).length),
    team: Number.isInteger(seat) ? seat % 2 : asked.team,
  };
  const { options = {}, ...rest } = asked;
  const stored = new Map(Object.entries(start.options));
  const pairs = [
    ...Object.entries(rest).map(([name, wanted]) => [name, wanted, found[name] ?? wanted]),
    // A later option is stored only when it is set.
    ...Object.entries(options).map(([name, on]) => [name, on, stored.get(name) ?? (on && false)]),
  ];
  for (const [name, wanted, has] of pairs) {
    const reason = `It has “${inWords(has)}” for ${name.replaceAll("_", " ")}, where you had “${inWords(wanted)}”.`;
    demand(same(wanted, has), "asked", 1, reason);
  }
  return "Its rules, bots and seats are those that you asked for, or that its room showed you.";
}

/** @param {Api.ExportFile} file @param {string[]} [keys] */
async function checkSignature(file, keys) {
  demand(file.signature !== null, "signature", null, "It is unsigned.");
  const last = unhex(hashesOf(file).at(-1));
  const isTrue = await isSigned(file.public_key, unhex(file.signature, 64), last);
  demand(isTrue, "signature", file.events.length, "The signature is not over its hash.");
  const isTrusted = keys?.includes(file.public_key.toLowerCase()) ?? true;
  demand(isTrusted, "signer", null, `The signer, ${file.public_key}, is not trusted.`);
  return `The signature is true${keys ? ", and by one of the service’s keys" : ""}.`;
}

/** Whether one of `keys` signed it. @param {Receipt} receipt @param {string[]} [keys] */
export async function isGenuine({ match, version, hash, public_key: key, signature }, keys) {
  const text = utf8(`finalcard-receipt/1\n${match}\n${version}\n${hex(unhex(hash))}\n`);
  return (keys?.includes(hex(unhex(key))) ?? true) && isSigned(key, unhex(signature, 64), text);
}

/** @param {Api.ExportFile} file @param {Receipt} receipt @param {string[]} [keys] */
async function checkReceipt(file, receipt, keys) {
  const isEvidence = receipt.match === file.match && (await isGenuine(receipt, keys));
  demandEvidence(isEvidence, "receipt", null, "A receipt is not the service’s for this match.");
  const isSame = hashesOf(file)[receipt.version - 1] === receipt.hash.toLowerCase();
  const reason = "The log up to here is not the one that the receipt was signed for.";
  demand(isSame, "receipt", receipt.version, reason);
}

/** @param {Api.ExportFile} file @param {Api.MatchLedger} ledger @param {string[]} keys */
async function checkLedger(file, { match, checkpoint, leaves }, keys) {
  const need = (/** @type {unknown} */ holds, /** @type {string} */ reason) =>
    demandEvidence(holds, "ledger", null, reason);
  // Release 1.1.0 did not name the match in a proof, and no leaf does.
  need((match ?? file.match) === file.match, `The ledger proof is for another match, ${match}.`);
  const lost = "The ledger’s checkpoint has lost the dash before its signature. Download it again.";
  need(checkpoint.includes("\n\n— "), lost);
  const tree = await opened(checkpoint, keys);
  const advice = "If the service has changed its key, trust the old one and the new.";
  need(tree, `The ledger’s checkpoint is not signed with a trusted key. ${advice}`);
  for (const { index, leaf, proof } of leaves) {
    const root = await rootFrom(utf8(leaf), index, tree.size, proof);
    need(root === tree.root, `Leaf ${index} is not in the tree that the checkpoint signs.`);
  }
  const [{ daily, seed_hash: seedHash }, last] = [startOf(file), hashesOf(file).at(-1)];
  const texts = [...leaves].sort((a, b) => a.index - b.index).map(({ leaf }) => leaf);
  const days = texts.filter((text) => text.startsWith("day "));
  const [own, voided, reinstated] = ["match", "void", "reinstate"].map((kind) => `${kind} ${last}`);
  const isOwn = texts.every((text) => [own, voided, reinstated, ...days].includes(text));
  need(isOwn || match, "The ledger proof is for another log. Download this match’s proof again.");
  demand(
    isOwn,
    "ledger",
    null,
    "The ledger has another log for this match, so it has been replaced.",
  );
  need(texts.includes(own), "The ledger does not hold it.");
  const checked = ["It is in the public ledger, under a signed checkpoint."];
  if (daily) {
    const reason = `Its seed is not the one that the ledger gives everyone for ${daily}.`;
    demand(same(days, [`day ${daily} ${seedHash}`]), "ledger", null, reason);
    checked.push(`Its seed is the one that the ledger gives for ${daily}.`);
  }
  return { checked, voided: texts.lastIndexOf(voided) > texts.lastIndexOf(reinstated) };
}

/** A C2SP checkpoint's size and root, if one of `keys` signed it. @param {string} note @param {string[]} keys */
async function opened(note, keys) {
  const text = note.slice(0, note.lastIndexOf("\n\n") + 1);
  const [origin, size, root] = text.split("\n");
  for (const line of note.slice(text.length + 1).split("\n")) {
    if (!line.startsWith(`— ${origin} `)) continue;
    const signature = unbase64(line.split(" ")[2]);
    for (const key of keys) {
      const id = (await sha256(joined(utf8(`${origin}\n`), [1], unhex(key)))).slice(0, 4);
      const isNamed = hex(id) === hex(signature.slice(0, 4));
      if (isNamed && (await isSigned(key, signature.slice(4), utf8(text))))
        return { size: Number(size), root: hex(unbase64(root)) };
    }
  }
  return null;
}

/**
 * The root that an RFC 6962 inclusion proof leads to, in hex, or null if it has the wrong length.
 * @param {Bytes} leaf @param {number} index @param {number} size @param {string[]} proof
 */
export async function rootFrom(leaf, index, size, proof) {
  if (![index, size].every(Number.isSafeInteger) || index < 0 || index >= size) return null;
  const isRight = [];
  for (let [place, count] = [index, size]; count > 1; ) {
    let split = 1;
    while (2 * split < count) split *= 2;
    isRight.unshift(place >= split);
    [place, count] = place >= split ? [place - split, count - split] : [place, split];
  }
  if (isRight.length !== proof.length) return null;
  let node = await sha256(joined([0], leaf));
  for (const [step, other] of proof.map((digits) => unhex(digits)).entries())
    node = await sha256(isRight[step] ? joined([1], other, node) : joined([1], node, other));
  return hex(node);
}
