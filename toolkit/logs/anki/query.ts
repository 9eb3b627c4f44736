import type { Database, SqlValue } from "sql.js";

export function hasTable(database: Database, name: string): boolean {
  const query = "select 1 from sqlite_master where type = 'table' and name = ?";
  return database.exec(query, [name]).length > 0;
}

/** Returns a select list of the columns `names` of `table`, with null for each that is absent. */
export function buildOptionalColumns(database: Database, table: string, names: string[]): string {
  const [result] = database.exec("select lower(name) from pragma_table_info(?)", [table]);
  const columns = new Set(result?.values.flat());
  return names
    .map((name) => (columns.has(name.toLowerCase()) ? `${table}.${name}` : "null"))
    .join();
}

export function forEachRow(
  database: Database,
  query: string,
  onRow: (row: SqlValue[]) => void,
): void {
  const statement = database.prepare(query);
  while (statement.step()) onRow(statement.get());
  statement.free();
}

/**
 * Returns a FROM clause over the JSON in `col.<column>`. Later schemas leave that column empty and
 * use a table.
 */
export function buildJsonEachClause(column: string): string {
  return `col, json_each(iif(json_valid(${column}), ${column}, '{}'))`;
}
