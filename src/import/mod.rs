//! Other tools' formats, each read into the one sheet type.
