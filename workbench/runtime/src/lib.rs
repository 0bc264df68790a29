//! Values, the collector, the bytecode compiler, the interpreter and the primitives on data.
