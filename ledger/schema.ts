import { Kind, SHOWN_KINDS, Status } from "./claim.ts";

export const FORMAT = 1;

/** "ClBk", in the header of every store. */
export const APPLICATION_ID = 0x436c426b;

/** Looks a hash up through its index, which holds only the first bytes to stay small. */
export const HASH_IS = "substr(hash, 1, 6) = substr(unhex(@hash), 1, 6) AND hash = unhex(@hash)";

/** The ledger: the only truth. */
export const LEDGER = `
CREATE TABLE IF NOT EXISTS entries (
  seq INTEGER PRIMARY KEY,
  time TEXT NOT NULL,
  action TEXT NOT NULL,
  actor TEXT NOT NULL,
  context TEXT NOT NULL,
  prev TEXT NOT NULL,
  hash TEXT NOT NULL,
  outcome TEXT NOT NULL,
  payload TEXT NOT NULL,
  effects NOT NULL
);
CREATE TRIGGER IF NOT EXISTS entries_never_change BEFORE UPDATE ON entries
  BEGIN SELECT raise(ABORT, 'an entry never changes'); END;
CREATE TRIGGER IF NOT EXISTS entries_never_go BEFORE DELETE ON entries
  BEGIN SELECT raise(ABORT, 'an entry is never deleted'); END;
CREATE TRIGGER IF NOT EXISTS entries_only_append BEFORE INSERT ON entries
  WHEN new.seq <= (SELECT max(seq) FROM entries)
  BEGIN SELECT raise(ABORT, 'an entry is only ever appended'); END;

CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, text TEXT);
CREATE INDEX IF NOT EXISTS texts_by_hash ON texts (substr(hash, 1, 6));

CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, bytes BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS chunks_by_hash ON chunks (substr(hash, 1, 6));
`;

/** Bookmarks of this one file. They are no part of the memory, and are safe to lose. */
export const LOCAL = `
CREATE TABLE local (name TEXT NOT NULL, scrubbed INTEGER NOT NULL);
INSERT INTO local VALUES ('', 0);
CREATE TABLE mirrors (
  source TEXT PRIMARY KEY, file TEXT NOT NULL, damaged INTEGER NOT NULL, claims TEXT NOT NULL
);
`;

function nameOf(column: string, names: Record<number, string>): string {
  const cases = Object.entries(names)
    .filter(([key]) => /^\d/.test(key))
    .map(([key, name]) => `WHEN ${key} THEN '${name}'`);
  return `CASE ${column} ${cases.join(" ")} END`;
}

/** The effective confidence of the claim `c`, whose first origin is `o`: its best citation's. */
export const EFFECTIVE_CONFIDENCE = `coalesce((
    SELECT max(best.effective) FROM citations JOIN origins best ON best.id = citations.origin
    WHERE claim = c.n AND withdrawn IS NULL), o.effective)`;

/** The query behind the `claims` view, over `claim_rows c`. Looking back gives it other columns. */
export function selectClaims(status = "c.status", confidence = EFFECTIVE_CONFIDENCE): string {
  return `SELECT printf('%012x', c.id) AS id,
  ${nameOf("c.kind", SHOWN_KINDS)} AS kind,
  (SELECT text FROM texts WHERE id = c.subject) AS subject,
  CASE WHEN c.status = ${Status.ERASED} THEN NULL
    ELSE (SELECT text FROM texts WHERE id = c.content)
      || coalesce((SELECT ' -> ' || text FROM texts WHERE id = c.object), '') END AS content,
  ${nameOf(status, Status)} AS status,
  o.asserter AS asserted_by,
  o.confidence,
  ${confidence} AS effective_confidence,
  (SELECT time FROM entries WHERE seq = c.entry) AS asserted_at
FROM claim_rows c CROSS JOIN origins o ON o.id = c.origin`;
}

/** The tables that a replay of the ledger fills, each with the entry that a row comes from. */
export const DERIVED_TABLES = {
  claim_rows: "entry",
  changes: "entry",
  citations: "entry",
  labels: "entry",
  mentions: "entry",
  settings: "(SELECT entry FROM claim_rows WHERE n = claim)",
  names: "(SELECT entry FROM claim_rows WHERE subject = name)",
  origins: "entry",
  origin_counts: "entry",
  activity: "entry",
  subjects: "touched",
  trust: "entry",
  imports: "id",
  undone: "by",
  settled: "entry",
  destroyed: "entry",
} as const;

export const DERIVED = `
CREATE TABLE claim_rows (
  n INTEGER PRIMARY KEY,
  id INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  status INTEGER NOT NULL,
  subject INTEGER NOT NULL,
  content INTEGER NOT NULL,
  object INTEGER,
  entry INTEGER NOT NULL,
  origin INTEGER NOT NULL
);
CREATE INDEX claims_by_subject ON claim_rows (subject, status, kind);
CREATE INDEX claims_by_content ON claim_rows (content, kind, subject, object, status);
CREATE INDEX claims_by_object ON claim_rows (object, status, kind) WHERE object IS NOT NULL;
CREATE INDEX active_relations ON claim_rows (status) WHERE kind = ${Kind.relation};

CREATE TABLE changes (
  claim INTEGER, entry INTEGER, status INTEGER NOT NULL, successor INTEGER,
  PRIMARY KEY (claim, entry)
) WITHOUT ROWID;
CREATE INDEX changes_by_successor ON changes (successor) WHERE successor IS NOT NULL;

CREATE TABLE citations (
  claim INTEGER, entry INTEGER, origin INTEGER NOT NULL, operator INTEGER NOT NULL,
  line INTEGER, withdrawn INTEGER, type TEXT, start INTEGER, end INTEGER, page INTEGER,
  PRIMARY KEY (claim, entry)
) WITHOUT ROWID;
CREATE INDEX operator_citations ON citations (claim) WHERE operator AND withdrawn IS NULL;
CREATE INDEX typed_citations ON citations (type) WHERE type IS NOT NULL;

CREATE TABLE labels (
  claim INTEGER, label INTEGER, entry INTEGER, PRIMARY KEY (claim, label, entry)
) WITHOUT ROWID;
CREATE INDEX labels_by_text ON labels (label);

CREATE TABLE mentions (
  claim INTEGER, name INTEGER, entry INTEGER NOT NULL, PRIMARY KEY (claim, name)
) WITHOUT ROWID;
CREATE INDEX mentions_by_name ON mentions (name);

CREATE TABLE settings (claim INTEGER PRIMARY KEY, date TEXT, thread INTEGER, position INTEGER);
CREATE INDEX settings_in_order ON settings (thread, position) WHERE thread IS NOT NULL;

CREATE TABLE names (
  whole INTEGER, words TEXT, name INTEGER, PRIMARY KEY (whole, words, name)
) WITHOUT ROWID;

CREATE TABLE origins (
  id INTEGER PRIMARY KEY,
  asserter TEXT NOT NULL, client TEXT, token TEXT, source INTEGER, import INTEGER,
  confidence REAL NOT NULL, effective REAL NOT NULL, entry INTEGER NOT NULL
);
CREATE INDEX origins_by_party ON origins (asserter, client, token, source, import);

CREATE TABLE origin_counts (
  origin INTEGER, status INTEGER, claims INTEGER NOT NULL, entry INTEGER NOT NULL,
  PRIMARY KEY (origin, status)
) WITHOUT ROWID;

CREATE TABLE subjects (
  name INTEGER PRIMARY KEY, entity INTEGER,
  observations INTEGER NOT NULL, relations INTEGER NOT NULL, touched INTEGER NOT NULL
);
CREATE INDEX entities_in_order ON subjects (entity) WHERE entity IS NOT NULL;
CREATE INDEX entities_by_touch ON subjects (touched) WHERE entity IS NOT NULL;
CREATE INDEX entities_by_relations ON subjects (relations) WHERE entity IS NOT NULL;

CREATE TABLE activity (
  entry INTEGER PRIMARY KEY, counts TEXT NOT NULL, first_names TEXT NOT NULL, names INTEGER NOT NULL,
  entities INTEGER NOT NULL, observations INTEGER NOT NULL, relations INTEGER NOT NULL,
  changed INTEGER NOT NULL
);

CREATE TABLE trust (
  scope TEXT, name TEXT, weight REAL NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (scope, name)
) WITHOUT ROWID;

CREATE TABLE imports (
  id INTEGER PRIMARY KEY, source TEXT NOT NULL, file TEXT NOT NULL, size INTEGER NOT NULL,
  reached INTEGER NOT NULL, skipped INTEGER NOT NULL, last INTEGER NOT NULL
);

CREATE TABLE undone (entry INTEGER PRIMARY KEY, by INTEGER NOT NULL);

CREATE TABLE settled (
  older INTEGER, newer INTEGER, entry INTEGER NOT NULL, PRIMARY KEY (older, newer)
) WITHOUT ROWID;

CREATE TABLE destroyed (
  what TEXT, hash TEXT, copy TEXT, entry INTEGER NOT NULL, PRIMARY KEY (what, hash)
) WITHOUT ROWID;

CREATE VIEW claims AS ${selectClaims()};

CREATE VIEW claim_labels AS SELECT claim, label
FROM labels CROSS JOIN citations USING (claim, entry) WHERE withdrawn IS NULL;

CREATE VIEW memories AS SELECT n, kind, status, thread, position,
  iif(kind = ${Kind.message}, NULL, (SELECT text FROM texts WHERE id = subject)) AS subject,
  iif(kind = ${Kind.message}, (SELECT text FROM texts WHERE id = subject), NULL) AS role,
  iif(kind = ${Kind.link} OR status = ${Status.ERASED}, NULL,
    (SELECT text FROM texts WHERE id = content)) AS content,
  (SELECT text FROM texts WHERE id = object) AS object,
  coalesce(date, (SELECT time FROM entries WHERE seq = c.entry)) AS date,
  (SELECT group_concat(text, ', ') FROM labels CROSS JOIN texts ON texts.id = label
    WHERE labels.claim = n) AS labels
FROM claim_rows c LEFT JOIN settings ON claim = n;

CREATE VIRTUAL TABLE trigrams USING fts5 (
  text, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE trigram_places USING fts5vocab (trigrams, instance);
CREATE TABLE trigrams_reach (text INTEGER NOT NULL);
INSERT INTO trigrams_reach VALUES (0);

CREATE TABLE word_postings (
  block INTEGER, term TEXT, bytes BLOB NOT NULL, PRIMARY KEY (block, term)
) WITHOUT ROWID;
CREATE TABLE word_reach (n INTEGER NOT NULL);
INSERT INTO word_reach VALUES (0);

CREATE TABLE vectors (claim INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE vectors_reach (model TEXT NOT NULL, claim INTEGER NOT NULL, epoch BLOB NOT NULL);
INSERT INTO vectors_reach VALUES ('', 0, randomblob(8));
`;

/** These are filled after the writes that they come from, each as far as its `reach` says. */
const INDEXES = [
  ...["trigram_places", "trigrams", "trigrams_reach"],
  ...["word_postings", "word_reach"],
  ...["vectors", "vectors_reach"],
];

export const DROP_DERIVED = [
  ...["claims", "claim_labels", "memories"].map((view) => `DROP VIEW IF EXISTS ${view};`),
  ...[...Object.keys(DERIVED_TABLES), ...INDEXES].map((table) => `DROP TABLE IF EXISTS ${table};`),
].join("\n");
