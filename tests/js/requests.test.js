// The request machine against a model of Streamlit, in seeded random orders of everything that can happen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Requests } from "../../pe_core/ui/static/requests.js";

const NO_ORDERS = { amended: {}, remembered: {}, destination: "", replaces: false, filename: "" };

function generator(seed) {
  return (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
}

/** A page that lists its presses in the field `log`, takes a typed width, and wants a file for some presses. */
function answer({ id, query, fields, presses, files, have }, opened = 0) {
  if (presses.upload && !files.table) return { id, opened, query, needs: "table" };
  const order = structuredClone(NO_ORDERS);
  for (const value of Object.values(presses)) order.remembered.log = [`${fields.log ?? ""} ${value}`, false];
  if (fields.exact_width) [order.amended.width, order.remembered.exact_width] = [fields.exact_width, ["", false]];
  const now = { ...query, ...order.amended };
  const texts = { bar: `width ${now.width}`, scene: `${now.scene} at ${now.pos}` };
  // Each word is a piece, and its own digest.
  const pieces = Object.entries(texts).flatMap(([name, text]) =>
    text.split(/(?= )/).map((word, i) => [`${name} ${i}`, have.includes(word) ? [word] : [word, word]]),
  );
  return {
    id,
    opened,
    query,
    reads: ["exact_width"],
    stateless: "",
    pieces: Object.fromEntries(pieces),
    orders: [order],
  };
}

class World {
  requests = new Requests("tab");
  query = { scene: "first", pos: "0", width: "64" };
  fields = {};
  now = 0;
  up = []; // requests on their way
  down = []; // replies on theirs
  supplies = [];
  state = () => structuredClone({ query: this.query, fields: this.fields });

  constructor() {
    this.reopen();
  }

  reopen() {
    this.requests.close();
    const request = { id: null, query: { ...this.query }, fields: {}, presses: {}, files: {}, have: [] };
    this.down.push(answer(request, ++this.now));
  }

  send() {
    const request = this.requests.next(this.now, this.state, this.now % 3 > 0);
    if (request) this.up.push(request);
    return request;
  }

  deliver(reply) {
    const { orders, view, supply } = this.requests.receive(reply, this.now, this.state);
    if (supply) this.supplies.push(supply);
    for (const { amended, remembered } of orders) {
      Object.assign(this.query, amended);
      for (const [name, [text]] of Object.entries(remembered)) this.fields[name] = text;
    }
    if (view) this.texts = view.texts;
  }

  move(name, value) {
    this.query[name] = value;
    this.fields[`exact_${name}`] = "";
    this.requests.setSettings([name]);
  }

  settle() {
    for (let round = 0; round < 1000 && this.requests.busy; round++) {
      this.now += 20;
      this.send();
      this.down.push(...this.up.splice(0).map((request) => answer(request)));
      for (const reply of this.down.splice(0)) this.deliver(reply);
      for (const supply of this.supplies.splice(0)) supply({ table: "AA==" });
    }
    assert.equal(this.requests.busy, false);
  }
}

test("every action takes effect exactly once, in order, and the screen ends on the last state", () => {
  for (let seed = 1; seed <= 2000; seed++) {
    const [random, world] = [generator(seed), new World()];
    let [log, width] = ["", "64"];
    const events = [
      (n) => world.move("pos", n),
      (n) => {
        width = n;
        world.move("width", n);
      },
      (n) => {
        world.fields.exact_width = width = n;
        world.requests.setField("exact_width");
      },
      (n) => {
        log += ` ${n}`;
        world.requests.press(random(4) ? "add" : "upload", n);
      },
      () => world.requests.fetchAhead({ ...world.query, scene: "second" }),
      () => {
        world.up = world.up.filter(({ page }) => page === undefined); // the shortcut closes
        world.requests.reroute();
      },
      () => world.supplies.shift()?.({ table: "AA==" }),
      // The server answers the newest of the requests that have reached it, and may answer it again.
      ...Array(4).fill(() => {
        const request = world.up.splice(0, 1 + random(3)).at(-1);
        if (request) world.down.push(...Array(1 + random(2)).fill(answer(request)));
      }),
      // Streamlit skips a reply that another follows closely.
      ...Array(4).fill(() => world.down.length && world.deliver(world.down.splice(0, skipped()).at(-1))),
      () => {
        if (random(3)) return;
        [world.up, world.down] = [[], world.down.slice(0, random(2))]; // a drop, or a restart
        world.reopen();
      },
    ];
    const skipped = () => (world.down[0].id === null ? 1 : 1 + random(2));
    for (let n = 1; n < 80; n++) {
      world.now += random(40);
      events[random(events.length)](`${n}`);
      world.send();
    }
    world.settle();
    const { pos } = world.query;
    assert.deepEqual([seed, world.fields.log ?? "", world.query.width], [seed, log, width]);
    assert.deepEqual([seed, world.texts], [seed, { bar: `width ${width}`, scene: `first at ${pos}` }]);
  }
});

/** Drags for 3 s against a server that is `roundTrip` away, on a link that carries a reply each `gap`. */
function drag({ roundTrip, gap = 0, crowded = false }) {
  const world = new World();
  world.down[0].crowded = crowded;
  world.settle();
  const [due, waits] = [[], []];
  for (let ms = 0; ms < 3000; ms++, world.now++) {
    if (ms % 16 === 0) world.move("pos", `${ms}`);
    const request = world.send();
    if (request) due.push({ request, sent: ms, at: Math.max(ms + roundTrip, (due.at(-1)?.at ?? 0) + gap) });
    if (!(due[0]?.at <= ms)) continue;
    waits.push(ms - due[0].sent);
    world.deliver({ ...answer(due.shift().request), crowded });
  }
  return { perSecond: waits.length / 3, lastWait: waits.at(-1) };
}

test("a distant server is asked as often as a near one", () => {
  assert.ok(drag({ roundTrip: 150 }).perSecond > 0.85 * drag({ roundTrip: 10 }).perSecond);
});

test("a thin link gets fewer requests, not a queue", () => {
  assert.ok(drag({ roundTrip: 150, gap: 200 }).lastWait <= 400);
});

test("a crowded server gets one request at a time", () => {
  assert.ok(drag({ roundTrip: 150, crowded: true }).perSecond <= 1000 / 150);
});

test("a step that was fetched ahead shows at once, and its orders are not obeyed", () => {
  const world = new World();
  world.settle();
  const next = { ...world.query, scene: "second" };
  world.fields.exact_width = "8";
  world.requests.fetchAhead(next);
  const request = world.send();
  assert.equal(world.requests.busy, false);
  world.deliver(answer(request));
  assert.deepEqual([world.query.width, world.texts.scene], ["64", "first at 0"]);
  assert.equal(world.requests.follow(next).texts.scene, "second at 0");
});

test("a reply about a place that the reader has left is not drawn, but what it remembers is kept", () => {
  const world = new World();
  world.settle();
  world.requests.press("add", "1");
  const reply = answer(world.send());
  reply.orders[0].destination = "./Elsewhere";
  world.requests.follow({ scene: "second" });
  const { orders, view } = world.requests.receive(reply, 0, world.state);
  assert.deepEqual([view, orders[0].destination, orders[0].remembered.log[0]], [undefined, "", " 1"]);
});

test("the shortcut is not asked for a page that the reader has left", () => {
  const world = new World();
  world.settle();
  world.fields.exact_width = "8"; // so that the next page's first reply will not do
  world.reopen();
  world.deliver(world.down.shift());
  assert.equal(world.requests.next(world.now, world.state, true).page, undefined);
});

test("letting go of a move that is still in flight asks nothing more, and its answer is obeyed", () => {
  const world = new World();
  world.settle();
  world.move("pos", "7");
  const request = world.send();
  world.move("pos", "7");
  assert.equal(world.send(), null);
  world.deliver({ ...answer(request), orders: [{ ...NO_ORDERS, amended: { pos: "6" } }] });
  assert.deepEqual([world.requests.busy, world.query.pos, world.texts.scene], [false, "6", "first at 7"]);
});
