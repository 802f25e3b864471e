//! Each reader on clean files, on files as people save them, and on bad ones.
