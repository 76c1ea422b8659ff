//! Plain wordings of a query over a table.
