-- Mirror a table into a library. Run this again whenever the table has changed:
--
--     sqlite3 help.db < examples/sqlite-records.sql | node pkg/cli.js index - --out my-library
--
-- The table is articles (id, title, body, team, views, is_public, updated_at).

-- One row on each line, whatever your own settings of the shell are.
.mode list
.headers off

SELECT json_object(
  'id', 'article/' || id,
  'title', title,
  'text', body,
  'format', 'markdown',
  'date', updated_at,
  'metadata', json_object('team', team, 'views', views)
)
FROM articles
WHERE is_public;
