//! A language server for any list of languages. It knows none of them: all that it shows follows
//! from what their readers and macros do.
//!
//! | Module | Its job |
//! |---|---|
//! | `protocol` | Messages, positions and URIs. Nothing else knows the protocol |
//! | `features` | Each editor feature, in terms of files and byte ranges |
//! | `workspace` | The open documents, and the engines that analyse them |
//! | `index` | What one file's names refer to |

mod features;
mod index;
mod protocol;
mod workspace;

pub use protocol::{Ending, serve};
