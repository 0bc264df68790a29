//! Serialises onto the end of a vector.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

use super::Unstorable;

/// `bytes`, and then `value`.
pub(super) fn append(bytes: Vec<u8>, value: &impl Serialize) -> Result<Vec<u8>, Unstorable> {
    postcard::serialize_with_flavor(value, Sink(bytes)).map_err(|_| Unstorable)
}

/// Nearly all that is written is a number of a byte or two, for which the call to `memcpy`
/// that postcard's own vector makes costs more than the rest of the work.
struct Sink(Vec<u8>);

impl Flavor for Sink {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [a] => self.0.push(a),
            [a, b] => self.0.extend([a, b]),
            [a, b, c] => self.0.extend([a, b, c]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
