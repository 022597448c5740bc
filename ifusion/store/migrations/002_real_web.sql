-- Any signal of a view can be empty, for "not measured". SQLite drops NOT NULL only by making the table anew.
CREATE TABLE new_views (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    document INTEGER NOT NULL,
    page TEXT NOT NULL,
    start TEXT NOT NULL,
    visit INTEGER NOT NULL,
    reading_time REAL,
    active_time REAL,
    scrolls INTEGER,
    kept INTEGER,
    concentration REAL,
    samples INTEGER,
    words INTEGER,
    scroll_depth REAL,
    printed INTEGER,
    saved INTEGER,
    bookmarked INTEGER,
    mouse_time REAL,
    clicks INTEGER,
    selections INTEGER,
    copies INTEGER,
    finds INTEGER,
    media_time REAL,
    PRIMARY KEY (session, document)
) WITHOUT ROWID;
INSERT INTO new_views SELECT * FROM views;
DROP TABLE views;
ALTER TABLE new_views RENAME TO views;

-- How the person came to the page.
ALTER TABLE views ADD COLUMN rank INTEGER;
ALTER TABLE views ADD COLUMN query_number INTEGER;
ALTER TABLE views ADD COLUMN query_clicks INTEGER;
ALTER TABLE views ADD COLUMN query_match REAL;
ALTER TABLE views ADD COLUMN results_page INTEGER;

-- A key for each visit and bookmark that came from another browser. It outlasts them, so that they do not come back.
CREATE TABLE imports (
    key INTEGER PRIMARY KEY,
    session INTEGER,
    document INTEGER,
    bookmark TEXT REFERENCES bookmarks (url) ON DELETE SET NULL ON UPDATE SET NULL,
    FOREIGN KEY (session, document) REFERENCES documents ON DELETE SET NULL
);
CREATE INDEX imports_by_document ON imports (session, document);
CREATE INDEX imports_by_bookmark ON imports (bookmark);

-- Search terms, only where a study keeps them.
CREATE TABLE queries (
    session INTEGER NOT NULL,
    document INTEGER NOT NULL,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (session, number),
    FOREIGN KEY (session, document) REFERENCES documents ON DELETE CASCADE
) WITHOUT ROWID;

ALTER TABLE views ADD COLUMN error_page INTEGER;

-- For the history list.
CREATE INDEX documents_by_time ON documents (opened);
