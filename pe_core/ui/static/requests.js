// Decides what to ask the server and when, and what each reply means. It has no DOM and no clock.
//
// Every request carries the reader's whole state, so a later one makes an earlier one needless, and the
// server skips those that it has no time for. So moves of a slider may follow each other unanswered.
// Anything else goes alone, and is sent again until it is answered.

/** @import { Orders, Reply, Request } from "../../../scripts/protocol.d.ts" */
/** @typedef {Record<string, string>} Texts */
/** @typedef {{query: Texts, fields: Texts}} State */
/** @typedef {{presses: Texts, files?: Texts, action?: string}} Action */
/** @typedef {Reply & {texts: Texts, held: Map<string, string>}} View A reply, with whole texts, and pieces by digest. */
/** @typedef {{id: string, number: number, at: number, query?: string, have: Map<string, string>, obeyed: number, action?: Action, ahead?: string, page?: string}} Sent */

const FRAME = 15; // ms: moves are sent no closer together than a screen can show them
const QUEUED = 90; // ms over the quickest answer, past which a reply has waited in some queue
const MOST_IN_FLIGHT = 24;

/** @param {Texts} query */
const spelled = (query) => JSON.stringify(Object.entries(query).sort());

/** Puts a reply's pieces together. @param {Reply} reply @param {Map<string, string>} have @returns {View} */
function joined(reply, have) {
  /** @type {View} */
  const view = { ...reply, texts: {}, held: new Map() };
  for (const [key, [digest, piece = have.get(digest)]] of Object.entries(reply.pieces)) {
    const [name] = key.split(" ");
    view.texts[name] = (view.texts[name] ?? "") + piece;
    view.held.set(digest, piece);
  }
  return view;
}

export class Requests {
  #tab;
  #count = 0;
  #isOpen = false; // has the page in the address been opened, on a live connection?
  #moved = false; // has a setting changed since the last request?
  /** @type {Action[]} */ #actions = [];
  /** @type {Sent[]} */ #flying = [];
  /** @type {Sent | null} */ #answered = null; // the server may answer it again, with news
  /** @type {Map<string, number>} */ #edits = new Map(); // the first request to carry each one
  /** @type {Map<string, string>} */ #pieces = new Map(); // the text on screen, by digest
  /** @type {Texts | null} */ #wantedAhead = null;
  /** @type {{query: string, view: View} | null} */ #ahead = null;
  /** @type {string | undefined} */ #stateless; // the page's name, if the shortcut can answer for it
  #window = 6; // how many moves may be in flight; the first answer corrects it
  #quickest = Infinity;

  /** @param {string} tab Sets this tab's requests apart from those that it made before a reload. */
  constructor(tab) {
    this.#tab = tab;
  }

  /** Whether the page has yet to show something that the reader did. */
  get busy() {
    return !this.#isOpen || this.#moved || this.#actions.length > 0 || this.#waitingFor.length > 0;
  }

  /** Whether the last move has been sent, so that another would not replace it. */
  get keepsUp() {
    return !this.#moved;
  }

  get awaitsShortcut() {
    return this.#flying.some(({ page }) => page !== undefined);
  }

  get #waitingFor() {
    return this.#flying.filter(({ ahead }) => !ahead);
  }

  /** @param {string[]} names */
  setSettings(names) {
    for (const name of names) this.#edits.set(`setting ${name}`, this.#count + 1);
    this.#moved = true;
  }

  /** @param {string} name */
  setField(name) {
    this.#edits.set(`field ${name}`, this.#count + 1);
    if (this.#actions.every(({ action }) => action)) this.#actions.push({ presses: {} });
  }

  /** @param {string} name @param {string} value */
  press(name, value) {
    const last = this.#actions.at(-1);
    if (last && !last.action && !Object.keys(last.presses).length) last.presses[name] = value;
    else this.#actions.push({ presses: { [name]: value } });
  }

  /** The reader has followed a link within the page. Returns that view, if it was fetched ahead.
   * @param {Texts} query */
  follow(query) {
    this.#edits.set("place", this.#count + 1);
    this.#moved = true;
    return this.#ahead?.query === spelled(query) ? this.#keep(this.#ahead.view) : null;
  }

  /** @param {Texts} query Of the link that the reader is likely to follow next. */
  fetchAhead(query) {
    const known = [this.#ahead?.query, ...this.#flying.map(({ ahead }) => ahead)];
    if (!known.includes(spelled(query))) this.#wantedAhead = query;
  }

  /** The connection is lost, or another page is on its way. No reply to what was sent will count. */
  close() {
    this.#actions.unshift(...this.#flying.flatMap(({ action }) => (action ? [{ ...action, files: undefined }] : [])));
    this.#flying = [];
    this.#answered = this.#ahead = this.#wantedAhead = null;
    this.#stateless = undefined;
    this.#isOpen = false;
  }

  /** The shortcut has closed, so the moves in flight may be lost. */
  reroute() {
    this.#moved ||= this.#waitingFor.some(({ action }) => !action);
    this.#flying = this.#flying.filter(({ action }) => action);
  }

  /** Returns the request to send now, if there is one. One that names its `page` is for the shortcut.
   * @param {number} now @param {() => State} state @returns {Request | null} */
  next(now, state, hasShortcut = false) {
    const page = hasShortcut ? this.#stateless : undefined;
    const waiting = this.#waitingFor;
    if (!this.#isOpen || waiting.some(({ action }) => action)) return null;
    if (this.#actions.length)
      return waiting.length ? null : this.#send(now, state(), { action: this.#actions.shift() });
    if (this.#moved) {
      const last = waiting.at(-1);
      if (last?.query === spelled(state().query)) {
        // Letting go repeats the last move, whose answer will do for both.
        [last.number, this.#moved] = [++this.#count, false];
        return null;
      }
      const mustWait = last && (waiting.length >= this.#window || now - last.at < FRAME);
      return mustWait ? null : this.#send(now, state(), { page });
    }
    const query = this.#wantedAhead;
    if (!query || this.#flying.length) return null;
    return this.#send(now, { ...state(), query }, { ahead: spelled(query), page });
  }

  /** @param {number} at @param {State} state @param {{action?: Action, ahead?: string, page?: string}} kind @returns {Request} */
  #send(at, state, kind) {
    const number = ++this.#count;
    const id = `${this.#tab}.${number}`;
    if (kind.action) kind.action.action ??= id; // so that the server knows it again
    this.#flying.push({ id, number, at, query: spelled(state.query), have: this.#pieces, obeyed: 0, ...kind });
    this.#moved = false;
    this.#wantedAhead = null;
    const { presses = {}, files = {}, action = "" } = kind.action ?? {};
    return { id, action, ...state, presses, files, page: kind.page, have: [...this.#pieces.keys()] };
  }

  /** Returns what to do about a reply: orders to carry out, a view to draw, or a file to fetch for `supply`.
   * @param {Reply} reply @param {number} now @param {() => State} state
   * @returns {{orders: Orders[], view?: View, supply?: (files: Texts) => void}} */
  receive(reply, now, state) {
    const sent = reply.id === null ? this.#opened(reply, state()) : this.#match(reply, now);
    if (!sent) return { orders: [] };
    if (reply.needs) return { orders: [], supply: this.#awaitFile(sent) };
    const view = joined(reply, sent.have);
    if (sent.ahead) {
      this.#ahead = { query: sent.ahead, view };
      return { orders: [] };
    }
    if (sent.action?.files) this.#moved = true; // Streamlit keeps the last request, file and all
    this.#stateless = reply.stateless ?? undefined;
    if (sent.page !== undefined && reply.stateless === null) this.#moved = true; // it needs Streamlit after all
    // What the reader has done since the request left outranks the reply.
    const stands = (/** @type {string} */ key) => (this.#edits.get(key) ?? 0) <= sent.number;
    const here = stands("place");
    /** @template T @param {string} kind @param {Record<string, T>} all */
    const standing = (kind, all) =>
      Object.fromEntries(Object.entries(all).filter(([name]) => stands(`${kind} ${name}`)));
    const orders = reply.orders.slice(sent.obeyed).map((order) => ({
      ...order,
      amended: here ? standing("setting", order.amended) : {},
      remembered: standing("field", order.remembered),
      destination: here ? order.destination : "",
    }));
    sent.obeyed = reply.orders.length;
    return { orders, view: here ? this.#keep(view) : undefined };
  }

  /** @param {View} view */
  #keep(view) {
    this.#pieces = view.held;
    return view;
  }

  /** A page opens with a reply to its address alone. That will do unless the reader has more.
   * @param {Reply} reply @param {State} state */
  #opened(reply, { query, fields }) {
    const id = `opened ${reply.opened}`;
    const earlier = this.#answered?.id === id ? this.#answered : null;
    if (!earlier) this.close();
    this.#isOpen = true;
    if (reply.crowded) this.#window = 1;
    const isPlain = !reply.needs && !reply.reads.some((name) => fields[name]);
    const willDo = isPlain && !this.#actions.length && spelled(reply.query) === spelled(query);
    if (!earlier) this.#moved = !willDo;
    this.#answered = earlier ?? { id, number: ++this.#count, at: 0, have: new Map(), obeyed: 0 };
    return willDo ? this.#answered : null;
  }

  /** Returns the request that a reply answers. Those before it were skipped, or lost.
   * @param {Reply} reply @param {number} now */
  #match({ id, crowded }, now) {
    const index = this.#flying.findIndex((sent) => sent.id === id);
    if (index < 0) return this.#answered?.id === id ? this.#answered : null;
    const sent = this.#flying[index];
    this.#flying.splice(0, index + 1);
    this.#answered = sent;
    const took = now - sent.at;
    this.#quickest = Math.min(this.#quickest, took);
    const enough = Math.min(MOST_IN_FLIGHT, 1 + Math.ceil(this.#quickest / FRAME)); // to fill the way there and back
    if (crowded) this.#window = 1;
    else if (took > this.#quickest + QUEUED)
      this.#window = Math.max(1, Math.floor((this.#window * (this.#quickest + QUEUED)) / took));
    else this.#window = Math.min(enough, 2 * this.#window);
    return sent;
  }

  /** Holds the line while a file is read, and then repeats the request with it.
   * @param {Sent} sent */
  #awaitFile(sent) {
    if (sent.ahead) return undefined;
    const reading = { ...sent, id: "", action: sent.action ?? { presses: {} } };
    this.close();
    this.#isOpen = true;
    this.#flying = [reading];
    return (/** @type {Texts} */ files) => {
      if (this.#flying[0] !== reading) return;
      this.#flying = [];
      this.#actions.unshift({ ...reading.action, files });
    };
  }
}
