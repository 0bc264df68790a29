//! Building paths and taking them apart. Nothing here looks at the file system.

use crate::path::{CURRENT_DIRECTORY, Path};
use crate::{Bytes, Cx, Error, FromValue, Handle, Rest, Result, Step, Str, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The directory that relative paths start from.
    const "current-directory" = CURRENT_DIRECTORY;

    /// Whether a value is a path.
    fn "path?"(_, value: Value<'v>) -> bool {
        value.downcast::<Path>().is_some()
    }

    /// Whether a value is a path, or a string that could be one.
    fn "path-string?"(_, value: Value<'v>) -> bool {
        Path::from_value(value).is_some()
    }

    /// The path that a string spells.
    fn "string->path"(cx, string: Str<'v>) -> Result<Path> {
        spelt(cx, string.value(), string.to_string().into())
    }

    /// The path with these bytes.
    fn "bytes->path"(cx, bytes: Bytes<'v>, _convention: Option<Value<'v>>) -> Result<Path> {
        spelt(cx, bytes.value(), bytes.contents().into())
    }

    /// The text of a path.
    fn "path->string"(cx, path: Handle<'v, Path>) -> Str<'v> {
        cx.decode(path.bytes())
    }

    /// The bytes of a path.
    fn "path->bytes"(cx, path: Handle<'v, Path>) -> Value<'v> {
        cx.bytes(path.bytes())
    }

    /// The path of one element that a string spells.
    fn "string->path-element"(cx, string: Str<'v>) -> Result<Path> {
        only_element(cx, string.value(), string.to_string().into())
    }

    /// The path of one element with these bytes.
    fn "bytes->path-element"(cx, bytes: Bytes<'v>, _convention: Option<Value<'v>>) -> Result<Path> {
        only_element(cx, bytes.value(), bytes.contents().into())
    }

    /// The text of a path of one element.
    fn "path-element->string"(cx, path: Handle<'v, Path>) -> Result<Str<'v>> {
        Ok(cx.decode(name_of(cx, path)?))
    }

    /// The bytes of a path of one element.
    fn "path-element->bytes"(cx, path: Handle<'v, Path>) -> Result<Value<'v>> {
        Ok(cx.bytes(name_of(cx, path)?))
    }

    /// Whether paths are in increasing order of their bytes.
    fn "path<?"(_, first: Handle<'v, Path>, rest: Rest<'v, Handle<'v, Path>>) -> bool {
        [first].into_iter().chain(rest.iter()).is_sorted_by(|a, b| a.bytes() < b.bytes())
    }

    /// Whether a path starts at the root.
    fn "absolute-path?"(cx, path: Value<'v>) -> Result<bool> {
        is_absolute(cx, path).map(|answer| answer == Some(true))
    }

    /// Whether a path starts at the root.
    fn "complete-path?"(cx, path: Value<'v>) -> Result<bool> {
        is_absolute(cx, path).map(|answer| answer == Some(true))
    }

    /// Whether a path starts from some directory.
    fn "relative-path?"(cx, path: Value<'v>) -> Result<bool> {
        is_absolute(cx, path).map(|answer| answer == Some(false))
    }

    /// Joins paths, `'up` and `'same`.
    fn "build-path"(cx, base: Piece, rest: Rest<'v, Piece>) -> Result<Path> {
        rest.iter().zip(rest.values()).try_fold(base.0, |path, (Piece(next), &given)| {
            if next.is_absolute() {
                let error = Error::contract("absolute path cannot be added to a path");
                return Err(error.value(cx, "absolute path", given));
            }
            Ok(path.join(next.bytes()))
        })
    }

    /// A path's directory, its last element, and whether that must be a directory.
    fn "split-path"(cx, path: Path) -> Step<'v> {
        let mut elements: Vec<_> = path.elements().collect();
        let Some(last) = elements.pop() else {
            return cx.values(&[Value::FALSE, cx.value(path.rebuilt(&[], true)), Value::TRUE]);
        };
        let base = if elements.is_empty() && !path.is_absolute() {
            cx.symbol("relative").value()
        } else {
            cx.value(path.rebuilt(&elements, true))
        };
        cx.values(&[base, element(cx, last), path.is_directory().into()])
    }

    /// The elements of a path.
    fn "explode-path"(cx, path: Path) -> Value<'v> {
        let root = path.is_absolute().then(|| cx.value(path.rebuilt(&[], true)));
        cx.list(root.into_iter().chain(path.elements().map(|name| element(cx, name))))
    }

    /// The path that a path is in a base directory, by default the current one.
    fn "path->complete-path"(cx, path: Path, base: Option<Path>) -> Result<Path> {
        match base {
            Some(base) if !base.is_absolute() => {
                Err(Error::contract("second argument is not a complete path")
                    .field("first argument", path)
                    .field("second argument", base))
            }
            Some(base) if !path.is_absolute() => Ok(base.join(path.bytes())),
            _ => Ok(path.complete(cx)),
        }
    }

    /// A path with a separator at its end.
    fn "path->directory-path"(_, path: Path) -> Path {
        path.into_directory()
    }

    /// A path without doubled separators.
    fn "cleanse-path"(_, path: Path) -> Path {
        path.rebuilt(&path.elements().collect::<Vec<_>>(), path.bytes().ends_with(b"/"))
    }

    /// A path without `.` and `..`. If it had any, it is made complete unless `complete` is false.
    fn "simplify-path"(cx, path: Path, complete: Option<bool>) -> Path {
        let has_dots = path.elements().any(|name| name == b"." || name == b"..");
        if has_dots && complete != Some(false) { path.complete(cx) } else { path }.simplified()
    }

    /// A path with another extension, which should include its dot.
    fn "path-replace-extension"(cx, path: Value<'v>, extension: Affix) -> Result<Path> {
        renamed(cx, path, |stem, _| [stem, &extension.0].concat())
    }

    /// A path with one more extension. The dot of its last one becomes `separator`.
    fn "path-add-extension"(
        cx,
        path: Value<'v>,
        extension: Affix,
        separator: Option<Affix>,
    ) -> Result<Path> {
        let separator = separator.map_or(b"_".into(), |separator| separator.0);
        renamed(cx, path, |stem, old| match old {
            Some(old) => [stem, &separator, old, &extension.0].concat(),
            None => [stem, &extension.0].concat(),
        })
    }
}

/// An argument of `build-path`.
struct Piece(Path);

impl FromValue<'_> for Piece {
    const EXPECTED: &'static str = "(or/c path-string? path-for-some-system? 'up 'same)";

    fn from_value(value: Value<'_>) -> Option<Piece> {
        match value.as_symbol().map(|name| name.as_str()) {
            Some("up") => Path::new(".."),
            Some("same") => Path::new("."),
            _ => Path::from_value(value),
        }
        .map(Piece)
    }
}

/// Part of a file's name.
struct Affix(Vec<u8>);

impl FromValue<'_> for Affix {
    const EXPECTED: &'static str = "(or/c bytes? string?)";

    fn from_value(value: Value<'_>) -> Option<Affix> {
        let bytes = value.as_bytes().map(|bytes| bytes.contents().into());
        bytes.or_else(|| String::from_value(value).map(String::into_bytes)).map(Affix)
    }
}

fn spelt<'v>(cx: Cx<'v>, given: Value<'v>, bytes: Vec<u8>) -> Result<Path> {
    if bytes.is_empty() {
        return Err(Error::contract("path string is empty"));
    }
    let has_nul =
        || Error::contract("path string contains a nul character").value(cx, "path string", given);
    Path::new(bytes).ok_or_else(has_nul)
}

fn only_element<'v>(cx: Cx<'v>, given: Value<'v>, bytes: Vec<u8>) -> Result<Path> {
    let path = spelt(cx, given, bytes)?;
    if path.is_directory() || path.bytes().contains(&b'/') {
        return Err(Error::contract("cannot be converted to a path element")
            .value(cx, "path", given)
            .field(
                "explanation",
                "path can be split, is not relative, or names a special element",
            ));
    }
    Ok(path)
}

fn name_of<'v>(cx: Cx<'v>, path: Handle<'v, Path>) -> Result<&'v [u8]> {
    match path.data().elements().collect::<Vec<_>>()[..] {
        [name] if !path.is_absolute() && name != b"." && name != b".." => Ok(name),
        _ => Err(cx.wrong_type("path-element?", path)),
    }
}

fn element<'v>(cx: Cx<'v>, name: &[u8]) -> Value<'v> {
    match name {
        b"." => cx.symbol("same").value(),
        b".." => cx.symbol("up").value(),
        _ => cx.value(Path::new(name)),
    }
}

/// There is no answer for a string that cannot be a path.
fn is_absolute<'v>(cx: Cx<'v>, path: Value<'v>) -> Result<Option<bool>> {
    match Path::from_value(path) {
        None if path.as_string().is_none() => {
            Err(cx.wrong_type("(or/c path? string? path-for-some-system?)", path))
        }
        path => Ok(path.map(|path| path.is_absolute())),
    }
}

/// Replaces the last element by what `rename` makes of its stem and its extension.
fn renamed<'v>(
    cx: Cx<'v>,
    given: Value<'v>,
    rename: impl FnOnce(&[u8], Option<&[u8]>) -> Vec<u8>,
) -> Result<Path> {
    let path: Path = cx.expect(given)?;
    let mut elements: Vec<_> = path.elements().collect();
    let Some(name) = elements.pop().filter(|&name| name != b"." && name != b"..") else {
        let given = crate::printer::error_text(cx, given);
        return Err(Error::contract(format!("cannot add an extension to a root path: {given}")));
    };
    let name = match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot @ 1..) => rename(&name[..dot], Some(&name[dot + 1..])),
        _ => rename(name, None),
    };
    let name = only_element(cx, cx.bytes(&name), name)?;
    elements.push(name.bytes());
    Ok(path.rebuilt(&elements, false))
}
