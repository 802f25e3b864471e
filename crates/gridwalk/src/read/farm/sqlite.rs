//! An SQLite database in memory: read-only, and with a limit on the work that a query may take.
//!
//! A view or a generated column is a program in the file, which may never end.

use std::cell::Cell;
use std::io::Read;

use rusqlite::config::DbConfig;
use rusqlite::limits::Limit as SqlLimit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, MAIN_DB};

use crate::error::{Error, Result};
use crate::limits::Limit;

pub(super) const SIGNATURE: &[u8] = b"SQLite format 3\0";
/// All queries together may take this many of SQLite's steps and return this many bytes, and more
/// in proportion to the file. A plain scan takes under one step and one byte for each byte.
const LEAST_BUDGET: u64 = 1 << 22;
const BUDGET_FOR_A_BYTE: u64 = 4;
const STEPS_BETWEEN_CHECKS: u16 = 1000;

/// Why a query failed.
pub(super) enum Fault {
    /// This query cannot be answered, but others may be.
    Query(Error),
    /// The file is damaged, or past a limit.
    File(Error),
}

impl From<Fault> for Error {
    fn from((Fault::Query(error) | Fault::File(error)): Fault) -> Self {
        error
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted | ErrorCode::TooBig | ErrorCode::OutOfMemory) => {
                Self::File(Error::bad_input(
                    "a layer is past the limit of work or memory for a file of this size; export its view as a table",
                ))
            }
            Some(
                ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::SystemIoFailure,
            ) => Self::File(damaged()),
            _ => {
                let cause: String = cause.to_string().chars().take(100).collect();
                let cause = cause.escape_debug();
                Self::Query(Error::bad_input(format!(
                    "SQLite says: {cause}; export it as a plain table"
                )))
            }
        }
    }
}

pub(super) fn damaged() -> Error {
    Error::bad_input("the GeoPackage is damaged or cut short; export or download it again")
}

pub(super) struct Database {
    connection: Connection,
    most_returned: Limit,
    returned: Cell<u64>,
}

impl Database {
    pub fn open(bytes: &[u8]) -> Result<Self, Fault> {
        // A database in memory can have no write-ahead log, which these two bytes may ask for.
        const JOURNAL_MODE: std::ops::Range<usize> = 18..20;
        let rest = bytes.get(JOURNAL_MODE.end..).ok_or_else(|| Fault::File(damaged()))?;
        let content = bytes[..JOURNAL_MODE.start].chain(&[1, 1][..]).chain(rest);
        let mut connection = Connection::open_in_memory()?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        connection.execute_batch("PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY")?;
        let longest_value = i32::try_from(bytes.len()).unwrap_or(i32::MAX);
        for (limit, most) in [
            (SqlLimit::SQLITE_LIMIT_LENGTH, longest_value.max(1 << 12)),
            (SqlLimit::SQLITE_LIMIT_SQL_LENGTH, 1 << 20),
            (SqlLimit::SQLITE_LIMIT_EXPR_DEPTH, 100),
            (SqlLimit::SQLITE_LIMIT_COMPOUND_SELECT, 100),
            (SqlLimit::SQLITE_LIMIT_VDBE_OP, 25_000),
            (SqlLimit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 100),
        ] {
            connection.set_limit(limit, most)?;
        }
        connection.deserialize_read_exact(MAIN_DB, content, bytes.len(), true)?;
        connection.set_limit(SqlLimit::SQLITE_LIMIT_ATTACHED, 0)?;

        let (budget, mut steps) = (LEAST_BUDGET + BUDGET_FOR_A_BYTE * bytes.len() as u64, 0);
        let is_spent = move || {
            steps += u64::from(STEPS_BETWEEN_CHECKS);
            steps > budget
        };
        connection.progress_handler(STEPS_BETWEEN_CHECKS.into(), Some(is_spent))?;
        let most_returned = Limit::new(budget, "bytes in its layers", "export its views as tables");
        Ok(Self { connection, most_returned, returned: Cell::new(0) })
    }

    /// These columns of every row of a query, as text.
    pub fn select<const N: usize>(&self, query: &str) -> Result<Vec<[String; N]>, Fault> {
        const ROWS: Limit =
            Limit::new(100_000, "rows that describe its layers", "export only the parcels' layer");
        let mut rows = Vec::new();
        self.scan(query, |row| {
            let text = |at| row.get(at).copied().and_then(text_of).unwrap_or_default();
            rows.push(std::array::from_fn(text));
            ROWS.admit(rows.len() as u64)
        })?;
        Ok(rows)
    }

    /// Hands each row of a table or a view to `visit`, with the names of its columns.
    pub fn scan_table(
        &self,
        table: &str,
        mut visit: impl FnMut(&[String], &[ValueRef<'_>]) -> Result<()>,
    ) -> Result<(), Fault> {
        // A statement would tell its columns' names too, but panics on one that is not UTF-8.
        let text = table.replace('\'', "''");
        let names = self.select::<1>(&format!(
            "SELECT name FROM pragma_table_xinfo('{text}') WHERE hidden != 1"
        ))?;
        let names = names.into_flattened();
        self.scan(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")), |row| {
            visit(&names, row)
        })
    }

    fn scan(
        &self,
        query: &str,
        mut visit: impl FnMut(&[ValueRef<'_>]) -> Result<()>,
    ) -> Result<(), Fault> {
        let mut statement = self.connection.prepare(query)?;
        let columns = statement.column_count();
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let values = (0..columns).map(|at| row.get_ref(at));
            let values = values.collect::<rusqlite::Result<Vec<_>>>()?;
            let size = |value: &ValueRef<'_>| value.as_bytes().map_or(1, <[u8]>::len) as u64;
            self.returned.set(self.returned.get() + values.iter().map(size).sum::<u64>());
            self.most_returned
                .admit(self.returned.get())
                .and_then(|()| visit(&values))
                .map_err(Fault::File)?;
        }
        Ok(())
    }
}

/// None for a blob, and for null.
pub(super) fn text_of(value: ValueRef<'_>) -> Option<String> {
    match value {
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) => Some(String::from_utf8_lossy(bytes).into()),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}
