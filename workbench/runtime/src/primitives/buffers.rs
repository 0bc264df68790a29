//! Checked memory, for languages whose pointers are a buffer and an index.
//!
//! A buffer of numbers is a byte string, and a buffer of other values is a vector. A read-only
//! buffer is immutable, the null buffer is 0, and a released one has a flag in its header. So
//! the one test of a header that each access makes finds every kind of bad pointer.

use crate::{Bytes, Cx, Error, Exn, FromValue, Result, Slots, Value, Vector, primitives};

primitives! {
    pub static BUFFER in "#%buffer";

    /// A buffer of so many zero bytes.
    fn "make-buffer"(cx, size: usize) -> Result<Bytes<'v>> {
        cx.make_array(size, 0)
    }

    /// A buffer of so many values, each of which is 0.
    fn "make-value-buffer"(cx, count: usize) -> Result<Vector<'v>> {
        cx.make_vector(count, Value::from(0))
    }

    /// Ends the life of a buffer.
    fn "buffer-release!"(_, buffer: Value<'v>) {
        buffer.release();
    }

    /// The signed byte at an index.
    fn "buffer-int8-ref"(_, buffer: Value<'v>, index: i64) -> Result<i32> {
        Ok(i8::from_ne_bytes(load(buffer, index)?).into())
    }

    /// The 32-bit integer at an index.
    fn "buffer-int32-ref"(_, buffer: Value<'v>, index: i64) -> Result<i32> {
        load(buffer, index).map(i32::from_ne_bytes)
    }

    /// The float at an index.
    fn "buffer-flonum-ref"(_, buffer: Value<'v>, index: i64) -> Result<f64> {
        load(buffer, index).map(f64::from_ne_bytes)
    }

    /// The value at an index.
    fn "buffer-value-ref"(_, buffer: Value<'v>, index: i64) -> Result<Value<'v>> {
        Ok(slots(buffer, index)?.at(index as usize))
    }

    /// Stores the low 8 bits of a fixnum.
    fn "buffer-int8-set!"(_, buffer: Value<'v>, index: i64, x: i64) -> Result<()> {
        store(buffer, index, (x as i8).to_ne_bytes())
    }

    /// Stores the low 32 bits of a fixnum.
    fn "buffer-int32-set!"(_, buffer: Value<'v>, index: i64, x: i64) -> Result<()> {
        store(buffer, index, (x as i32).to_ne_bytes())
    }

    /// Stores a float.
    fn "buffer-flonum-set!"(_, buffer: Value<'v>, index: i64, x: f64) -> Result<()> {
        store(buffer, index, x.to_ne_bytes())
    }

    /// Stores a value.
    fn "buffer-value-set!"(cx, buffer: Value<'v>, index: i64, value: Value<'v>) -> Result<()> {
        let slots = slots(buffer, index)?;
        if buffer.is_immutable() {
            return Err(read_only());
        }
        slots.set(cx, index as usize, value);
        Ok(())
    }
}

impl<'v> Cx<'v> {
    /// The byte at an index of a buffer, or the error of a bad pointer.
    pub fn buffer_byte(self, buffer: Value<'v>, index: i64) -> Result<u8> {
        load(buffer, index).map(|[byte]| byte)
    }
}

/// The bytes of a buffer, and where its element of `SIZE` bytes at `index` starts.
#[inline(always)]
fn locate<const SIZE: usize>(buffer: Value<'_>, index: i64) -> Result<(Bytes<'_>, usize)> {
    let bytes: Bytes = living(buffer)?;
    match (bytes.len() / SIZE) as i64 {
        count if (0..count).contains(&index) => Ok((bytes, index as usize * SIZE)),
        count => Err(fault(format!("out of bounds: index {index} is not from 0 to {}", count - 1))),
    }
}

/// The values of a buffer that has one at `index`.
#[inline(always)]
fn slots(buffer: Value<'_>, index: i64) -> Result<Slots<'_>> {
    match living::<Vector>(buffer)?.slots() {
        slots if (index as usize) < slots.len() => Ok(slots),
        _ => Err(fault("out of bounds: the pointer has left its variable")),
    }
}

#[inline(always)]
fn living<'v, T: FromValue<'v>>(buffer: Value<'v>) -> Result<T> {
    if buffer.is_released() {
        return Err(fault("dangling pointer: the block of its variable has ended"));
    }
    T::from_value(buffer).ok_or_else(|| fault("null pointer: it points to nothing"))
}

#[inline(always)]
fn load<const SIZE: usize>(buffer: Value<'_>, index: i64) -> Result<[u8; SIZE]> {
    let (bytes, start) = locate::<SIZE>(buffer, index)?;
    let mut element = bytes.range(start..start + SIZE);
    Ok(std::array::from_fn(|_| element.next().unwrap_or_default()))
}

#[inline(always)]
fn store<const SIZE: usize>(buffer: Value<'_>, index: i64, element: [u8; SIZE]) -> Result<()> {
    let (bytes, start) = locate::<SIZE>(buffer, index)?;
    let cells = &bytes.cells().ok_or_else(read_only)?[start..start + SIZE];
    cells.iter().zip(element).for_each(|(cell, byte)| cell.set(byte));
    Ok(())
}

fn read_only() -> Error {
    fault("read-only: a literal cannot be changed")
}

#[cold]
fn fault(message: impl Into<String>) -> Error {
    Error::plain(Exn::Contract, message)
}
