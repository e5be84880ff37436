//! The server in this process, with games that are written for the tests. `cli/tests/service` has the real binary.

mod costly_work;
mod large_integers;
mod served;
